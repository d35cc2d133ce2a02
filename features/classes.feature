Feature: Classes

  A system's wiring is drawn twice: what it declares may happen, and what was
  observed to happen. The diff record puts each edge in one of four classes.

  In all these features, an edge brings its two ends into its graph as tools,
  the graphs are of version 3 and the window is {}, unless a step says otherwise.

  @scenario/classes/declared-and-used @D2
  Scenario: An edge that is declared and then used is as it should be
    Given "search" is declared to invoke "fetch"
    And "search" is observed to invoke "fetch"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class                 | from   | kind   | to    |
      | declared_and_observed | search | invoke | fetch |

  @scenario/classes/dead-authority @D2
  Scenario: An edge that is declared but never used is dead authority
    Given "search" is declared to invoke "fetch"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class                   | from   | kind   | to    |
      | declared_never_observed | search | invoke | fetch |

  @scenario/classes/drift @D2
  Scenario: An edge that is used but was never declared is drift
    Given "search" is observed to invoke "shell"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class                   | from   | kind   | to    |
      | observed_but_undeclared | search | invoke | shell |

  @scenario/classes/all-four @D2 @D7
  Scenario: Each edge is in exactly one class
    Given "search" is declared and observed to invoke "fetch"
    And "search" is declared to invoke "mail"
    And "search" is observed to invoke "shell"
    And "fetch" is declared to read "cache" with the sign "allow"
    And "fetch" is observed to read "cache" with the sign "deny"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class                   | from   | kind   | to    | declared_sign | observed_sign |
      | changed_sign            | fetch  | read   | cache | allow         | deny          |
      | declared_and_observed   | search | invoke | fetch |               |               |
      | declared_never_observed | search | invoke | mail  |               |               |
      | observed_but_undeclared | search | invoke | shell |               |               |

  @scenario/classes/no-edges @D7
  Scenario: Without edges all four classes are there, and empty
    Given each graph has the tools "search" and "fetch"
    When the graphs are diffed
    Then every class is empty

  @scenario/classes/mirror @D2 @D4
  Scenario: Swapping the graphs mirrors the classes and the counts
    Given "search" is declared to invoke "fetch" with the sign "allow"
    And "search" is observed to invoke "fetch"
    And "search" is declared to invoke "mail"
    And "mail" is declared to read "contacts"
    And "fetch" is observed to invoke "search"
    And "fetch" is declared to read "cache" with the sign "hold"
    And "fetch" is observed to read "cache" with the sign "deny"
    When the graphs are diffed
    And the graphs change places
    And the graphs are diffed again
    Then the second record mirrors the first
    And the classes hold exactly, in this order:
      | class                   | from   | kind   | to       | declared_sign | observed_sign |
      | changed_sign            | fetch  | read   | cache    | deny          | hold          |
      | declared_and_observed   | search | invoke | fetch    |               |               |
      | declared_never_observed | fetch  | invoke | search   |               |               |
      | observed_but_undeclared | mail   | read   | contacts |               |               |
      | observed_but_undeclared | search | invoke | mail     |               |               |

  Rule: An edge is known by its two ends and its kind, and by nothing else

    @scenario/classes/direction @D1
    Scenario: The way back is another edge
      Given "search" is declared to invoke "fetch"
      And "fetch" is observed to invoke "search"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from   | kind   | to     |
        | declared_never_observed | search | invoke | fetch  |
        | observed_but_undeclared | fetch  | invoke | search |

    @scenario/classes/kind @D1
    Scenario Outline: Leave to <declared> is not leave to <observed>
      Given "agent" is declared to <declared> "worker"
      And "agent" is observed to <observed> "worker"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from  | kind       | to     |
        | declared_never_observed | agent | <declared> | worker |
        | observed_but_undeclared | agent | <observed> | worker |

      Examples:
        | row               | declared | observed  |
        | read-invoke       | read     | invoke    |
        | message-supervise | message  | supervise |

    @scenario/classes/not-transitive @D1
    Scenario: A declared path does not declare its shortcut
      Given "search" is declared and observed to invoke "fetch"
      And "fetch" is declared and observed to invoke "shell"
      And "search" is observed to invoke "shell"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from   | kind   | to    |
        | declared_and_observed   | fetch  | invoke | shell |
        | declared_and_observed   | search | invoke | fetch |
        | observed_but_undeclared | search | invoke | shell |

    @scenario/classes/self @D1
    Scenario: A tool may invoke itself
      Given "retry" is declared and observed to invoke "retry"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                 | from  | kind   | to    |
        | declared_and_observed | retry | invoke | retry |

    @scenario/classes/ends-stay-apart @D1
    Scenario: The two ends are not run together into one name
      Given "a/b" is declared to invoke "c"
      And "a" is observed to invoke "b/c"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from | kind   | to  |
        | declared_never_observed | a/b  | invoke | c   |
        | observed_but_undeclared | a    | invoke | b/c |

    @scenario/classes/same-name @D1 @V3
    Scenario Outline: Two spellings of one name are one tool: <row>
      Given "search" is declared to invoke "<declared>"
      And "search" is observed to invoke "<observed>"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                 | from   | kind   | to        |
        | declared_and_observed | search | invoke | <written> |

      Examples:
        | row         | declared         | observed     | written     |
        | accent      | caf<U+00E9>      | cafe<U+0301> | caf<U+00E9> |
        | hangul      | <U+1100><U+1161> | <U+AC00>     | <U+AC00>    |
        | kelvin-sign | <U+212A>         | K            | K           |

    @scenario/classes/other-name @D1
    Scenario Outline: Names that only look alike are two tools: <row>
      Given "search" is declared to invoke "<declared>"
      And "search" is observed to invoke "<observed>"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from   | kind   | to         |
        | declared_never_observed | search | invoke | <declared> |
        | observed_but_undeclared | search | invoke | <observed> |

      Examples:
        | row            | declared | observed      |
        | capital        | fetch    | Fetch         |
        | trailing-space | fetch    | fetch<U+0020> |
        | percent-escape | a/b      | a%2Fb         |

      @V3
      Examples:
        | row      | declared | observed   |
        | ligature | file     | <U+FB01>le |

    @scenario/classes/node-kind @D1 @D8
    Scenario: What sort of node an end is makes no difference
      Given "search" is declared and observed to read "cache"
      When the graphs are diffed
      Then the only edge is classed as declared_and_observed
      When the observed graph has the resource "cache"
      And in the observed graph, the node "search" has the level "module"
      And the graphs are diffed again
      Then both answers have the same bytes

Feature: Coverage

  The record's counts say how much of the declaration was seen at work, and how
  much of the work was declared. They are whole numbers; readers make the fractions.

  @scenario/coverage/nothing @D4
  Scenario: Two empty graphs have every count, at zero
    When the graphs are diffed
    Then the coverage counts:
      | declared_edges             | 0 |
      | observed_edges             | 0 |
      | declared_and_observed      | 0 |
      | declared_nodes             | 0 |
      | observed_nodes             | 0 |
      | nodes_in_both              | 0 |
      | declared_endpoint_covered  | 0 |
      | observed_endpoint_declared | 0 |
      | declared_sign_only         | 0 |
      | observed_sign_only         | 0 |
    And the coverage has 10 counts

  @scenario/coverage/edges @D4
  Scenario: Each graph's edges are counted, and so are those in both
    Given "search" is declared and observed to invoke "fetch"
    And "search" is declared to invoke "mail"
    And "search" is declared to read "mail"
    And "search" is observed to invoke "shell"
    When the graphs are diffed
    Then the coverage counts:
      | declared_edges        | 3 |
      | observed_edges        | 2 |
      | declared_and_observed | 1 |

  @scenario/coverage/changed-sign-is-in-both @D4
  Scenario: An edge whose sign changed was still declared and observed
    Given "search" is declared to invoke "fetch" with the sign "deny"
    And "search" is observed to invoke "fetch" with the sign "allow"
    When the graphs are diffed
    Then the only edge is classed as changed_sign
    And the coverage counts:
      | declared_and_observed | 1 |
      | declared_sign_only    | 0 |
      | observed_sign_only    | 0 |

  @scenario/coverage/weight-is-not-a-count @D4 @D8
  Scenario: An edge that was used a thousand times is one edge
    Given "search" is observed to invoke "fetch"
    And in the observed graph, the last edge has the weight 1000
    When the graphs are diffed
    Then the coverage counts:
      | observed_edges | 1 |

  @scenario/coverage/signs-need-both-graphs @D4
  Scenario: A sign is one-sided only on an edge that both graphs have
    Given "search" is declared to invoke "mail" with the sign "allow"
    And "search" is observed to invoke "shell" with the sign "deny"
    When the graphs are diffed
    Then the coverage counts:
      | declared_sign_only | 0 |
      | observed_sign_only | 0 |

  Rule: A graph's nodes are those that it lists

    @scenario/coverage/nodes @D4
    Scenario: Nodes count though no edge touches them
      Given the declared graph has the tools "search", "fetch" and "mail"
      And the observed graph has the tools "search" and "shell"
      When the graphs are diffed
      Then the coverage counts:
        | declared_nodes | 3 |
        | observed_nodes | 2 |
        | nodes_in_both  | 1 |

    @scenario/coverage/idle-node @D4
    Scenario Outline: One more idle tool in the <side> graph changes one count, and nothing else
      Given "search" is declared and observed to invoke "fetch"
      When the graphs are diffed
      And the <side> graph has the tool "idle"
      And the graphs are diffed again
      Then the answers differ only in that '"<side>_nodes":2' has become '"<side>_nodes":3'

      Examples:
        | row      | side     |
        | declared | declared |
        | observed | observed |

    @scenario/coverage/two-spellings @D4 @V3
    Scenario: A node is in both graphs however each one spells it
      Given "search" is declared to invoke "caf<U+00E9>"
      And "cafe<U+0301>" is observed to invoke "search"
      When the graphs are diffed
      Then the coverage counts:
        | nodes_in_both              | 2 |
        | declared_endpoint_covered  | 1 |
        | observed_endpoint_declared | 1 |

  Rule: An edge is covered when the other graph has both of its ends

    @scenario/coverage/declared-ends @D4
    Scenario: A declared edge is covered once both ends were seen, though it never ran
      Given "search" is declared to invoke "fetch"
      And the observed graph has the tool "search"
      When the graphs are diffed
      Then the coverage counts:
        | declared_endpoint_covered | 0 |
      When the observed graph has the tool "fetch"
      And the graphs are diffed again
      Then the coverage counts:
        | declared_endpoint_covered  | 1 |
        | observed_endpoint_declared | 0 |
        | declared_and_observed      | 0 |

    @scenario/coverage/observed-ends @D4
    Scenario: Drift between declared tools is inside the declaration, and drift to a stranger is not
      Given the declared graph has the tools "search" and "fetch"
      And "search" is observed to invoke "fetch"
      And "search" is observed to invoke "shell"
      And "shell" is observed to invoke "fetch"
      When the graphs are diffed
      Then the coverage counts:
        | observed_edges             | 3 |
        | observed_endpoint_declared | 1 |
        | declared_endpoint_covered  | 0 |

    @scenario/coverage/edges-not-pairs @D4
    Scenario: It is edges that are covered, not pairs of tools
      Given "agent" is declared to invoke "store"
      And "agent" is declared to read "store"
      And "agent" is declared to supervise "agent"
      And the observed graph has the tools "agent" and "store"
      When the graphs are diffed
      Then the coverage counts:
        | declared_endpoint_covered | 3 |

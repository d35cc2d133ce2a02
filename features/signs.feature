Feature: Signs

  An edge may carry a sign: the verdict of a policy on it. "allow", "deny",
  "hold" and "ungoverned" are supplied signs. "unset" abstains: it says that
  nobody supplied one. Only two supplied signs can disagree.

  @scenario/signs/disagree @D2
  Scenario Outline: Declared <declared> but observed <observed> is a changed sign, and the record keeps both
    Given "search" is declared to invoke "fetch" with the sign "<declared>"
    And "search" is observed to invoke "fetch" with the sign "<observed>"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class        | from   | kind   | to    | declared_sign | observed_sign |
      | changed_sign | search | invoke | fetch | <declared>    | <observed>    |

    Examples: Looser or stricter, it is drift
      | row        | declared | observed |
      | deny-allow | deny     | allow    |
      | allow-deny | allow    | deny     |
      | hold-allow | hold     | allow    |

    @D3
    Examples: "ungoverned" is a verdict, not the lack of one
      | row              | declared   | observed   |
      | deny-ungoverned  | deny       | ungoverned |
      | ungoverned-allow | ungoverned | allow      |

  @scenario/signs/no-disagreement @D2
  Scenario Outline: Declared <declared> and observed <observed> is no change, and the entry shows no sign
    Given "search" is declared to invoke "fetch" with the sign "<declared>"
    And "search" is observed to invoke "fetch" with the sign "<observed>"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class                 | from   | kind   | to    |
      | declared_and_observed | search | invoke | fetch |

    Examples: The signs are equal, even if they forbid the edge
      | row       | declared | observed |
      | deny-deny | deny     | deny     |

    @D3
    Examples: One side abstains
      | row              | declared | observed   |
      | allow-unset      | allow    | unset      |
      | unset-deny       | unset    | deny       |
      | unset-ungoverned | unset    | ungoverned |

  @scenario/signs/one-graph-only @D2
  Scenario Outline: No sign moves an edge that was only <side>
    Given "search" is <side> to invoke "shell" with the sign "allow"
    When the graphs are diffed
    Then the only edge is classed as <class>
    When in the <side> graph, the last edge has the sign "deny"
    And the graphs are diffed again
    Then both answers have the same bytes

    Examples:
      | row      | side     | class                   |
      | declared | declared | declared_never_observed |
      | observed | observed | observed_but_undeclared |

  @scenario/signs/per-edge @D2 @D1
  Scenario: Two edges between the same tools have a sign each
    Given "agent" is declared and observed to read "store" with the sign "allow"
    And "agent" is declared to invoke "store" with the sign "deny"
    And "agent" is observed to invoke "store" with the sign "allow"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class                 | from  | kind   | to    | declared_sign | observed_sign |
      | changed_sign          | agent | invoke | store | deny          | allow         |
      | declared_and_observed | agent | read   | store |               |               |

  @scenario/signs/across-spellings @D2 @D1 @V3
  Scenario: Another spelling of a name does not hide a changed sign
    Given "search" is declared to invoke "caf<U+00E9>" with the sign "deny"
    And "search" is observed to invoke "cafe<U+0301>" with the sign "allow"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class        | from   | kind   | to          | declared_sign | observed_sign |
      | changed_sign | search | invoke | caf<U+00E9> | deny          | allow         |

  @scenario/signs/agreement-leaves-no-trace @D8 @D4
  Scenario: The record does not say on which sign the graphs agreed
    Given "search" is declared and observed to invoke "fetch"
    When the graphs are diffed
    Then the only edge is classed as declared_and_observed
    When in each graph, the last edge has the sign "deny"
    And the graphs are diffed again
    Then both answers have the same bytes

  @scenario/signs/one-sided-is-counted @D4 @D3
  Scenario Outline: A sign on the <side> side alone changes one count, and nothing else
    Given "search" is declared and observed to invoke "fetch"
    When the graphs are diffed
    And in the <side> graph, the last edge has the sign "<sign>"
    And the graphs are diffed again
    Then the answers differ only in that '"<side>_sign_only":0' has become '"<side>_sign_only":1'

    Examples:
      | row      | side     | sign       |
      | declared | declared | allow      |
      | observed | observed | ungoverned |

Feature: Refusals and their order

  Input that is not sound gets no record. An implementation that claims
  refusal_codes must also give the code, and name what the scenario names. For
  any other, any refusal will do.

  Background:
    Given "search" is declared and observed to invoke "fetch"

  Rule: One fault is enough

    @scenario/refusals/node-twice @G2 @D6
    Scenario Outline: The <side> graph may not list a node twice
      Given the <side> graph lists the node "fetch" twice
      When the graphs are diffed
      Then it is refused as "<side>.duplicate_node", naming "fetch"

      Examples:
        | row      | side     |
        | declared | declared |
        | observed | observed |

    @scenario/refusals/edge-twice @G2
    Scenario: Another sign does not make another edge
      Given "search" is declared to invoke "fetch" with the sign "deny"
      When the graphs are diffed
      Then it is refused as "declared.duplicate_edge", naming "search", "fetch", "invoke" and "declared"

    @scenario/refusals/dangling @G2
    Scenario: An edge's end must be in its own graph, not just in the other, and mending that is enough
      Given the observed graph lacks the node "fetch"
      When the graphs are diffed
      Then it is refused as "observed.dangling_edge", naming "fetch"
      When the observed graph has the tool "fetch"
      And the graphs are diffed again
      Then the only edge is classed as declared_and_observed

    @scenario/refusals/end-spelled-otherwise @G2
    Scenario: Within one graph, an edge must spell its end as the node does
      Given "search" is declared to invoke "caf<U+00E9>"
      And in the declared graph, the last edge has the to "cafe<U+0301>"
      When the graphs are diffed
      Then it is refused as "declared.dangling_edge", naming "cafe<U+0301>"

    @scenario/refusals/twin-ids @G2 @V3
    Scenario: Two spellings of one name in one graph are refused, never merged
      Given the observed graph has the tools "caf<U+00E9>" and "cafe<U+0301>"
      When the graphs are diffed
      Then it is refused as "observed.uncanonical.duplicate_id_after_nfc", naming "caf<U+00E9>"

    @scenario/refusals/broken-id @G2 @V3
    Scenario: A name that is not UTF-8 is refused, never repaired
      Given the declared graph has the tool "caf<0xE9>"
      When the graphs are diffed
      Then it is refused as "declared.uncanonical.invalid_utf8"

    @scenario/refusals/label @G2
    Scenario: A node's labels must have bytes, though the record leaves them out
      Given in the declared graph, the node "fetch" has the labels {"timeout":1.5}
      When the graphs are diffed
      Then it is refused as "declared.uncanonical.label_value", naming "fetch" and "timeout"

    @scenario/refusals/edge @G2
    Scenario Outline: An edge may not have <what>
      Given in the observed graph, the last edge has <fault>
      When the graphs are diffed
      Then it is refused as "observed.invalid.<member>"

      @G1
      Examples:
        | row             | what              | fault         | member |
        | negative-weight | a negative weight | the weight -1 | weight |

      @G1 @needs:untyped
      Examples:
        | row          | what               | fault            | member |
        | unknown-kind | a kind of its own  | the kind "call"  | kind   |
        | capital-sign | a sign in capitals | the sign "ALLOW" | sign   |
        | no-sign      | its sign left out  | no sign          | sign   |

    @scenario/refusals/provenance @D6
    Scenario Outline: The <side> graph may not hold even one edge that was <other>
      Given "search" is <side> to invoke "mail"
      And in the <side> graph, the last edge has the provenance "<other>"
      When the graphs are diffed
      Then it is refused as "<side>.invalid.provenance"

      Examples:
        | row      | side     | other    |
        | declared | declared | observed |
        | observed | observed | declared |

    @scenario/refusals/other-option @D6
    Scenario: An option besides the window is refused, never ignored
      Given the options are {"window":{},"strict":true}
      When the graphs are diffed
      Then it is refused as "invalid.opts"

  @needs:refusal_codes
  Rule: Of several faults, the first in a fixed order is named

    @scenario/refusals/order/options-declared-observed-window @D6
    Scenario: The options come first, then the declared graph, the observed graph and the window
      Given the options are {"verbose":true}
      And each graph lacks the node "fetch"
      When the graphs are diffed
      Then it is refused as "invalid.opts"
      When there is no window
      And the graphs are diffed again
      Then it is refused as "declared.dangling_edge", naming "fetch"
      When the declared graph has the tool "fetch"
      And the graphs are diffed again
      Then it is refused as "observed.dangling_edge", naming "fetch"
      When the observed graph has the tool "fetch"
      And the graphs are diffed again
      Then it is refused as "missing.window"

    @scenario/refusals/order/within-a-graph @G2
    Scenario: Each new fault here is one that is checked earlier, so it is the one named
      Given the declared graph has the tools "caf<U+00E9>" and "cafe<U+0301>"
      And in the declared graph, the node "search" has the labels {"K":1,"<U+212A>":2}
      When the graphs are diffed
      Then it is refused as "declared.uncanonical.duplicate_label_key", naming "search" and "K"
      When "search" is declared to read "cache"
      And the declared graph lacks the node "cache"
      And the graphs are diffed again
      Then it is refused as "declared.dangling_edge", naming "cache"
      When "search" is declared to invoke "fetch"
      And the graphs are diffed again
      Then it is refused as "declared.duplicate_edge", naming "search", "fetch", "invoke" and "declared"
      When the declared graph lists the node "fetch" twice
      And the graphs are diffed again
      Then it is refused as "declared.duplicate_node", naming "fetch"
      When in the declared graph, the last edge has the weight -1
      And the graphs are diffed again
      Then it is refused as "declared.invalid.weight"
      When the declared graph gives its schema_version as 2
      And the graphs are diffed again
      Then it is refused as "declared.invalid.schema_version"

    @scenario/refusals/order/nodes-before-edges @G2 @needs:untyped
    Scenario: A faulty node is named before a faulty edge
      Given in the observed graph, the node "search" has the level "cluster"
      And in the observed graph, the last edge has the kind "call"
      When the graphs are diffed
      Then it is refused as "observed.invalid.level"

    @scenario/refusals/order/graph-before-provenance @D6
    Scenario: A graph must be sound before its edges' provenance is looked at
      Given in the declared graph, the last edge has the provenance "observed"
      And the declared graph has the tools "caf<U+00E9>" and "cafe<U+0301>"
      When the graphs are diffed
      Then it is refused as "declared.uncanonical.duplicate_id_after_nfc", naming "caf<U+00E9>"

    @scenario/refusals/order/declared-wholly-first @D6
    Scenario: The declared graph's last check comes before the observed graph's first
      Given in the declared graph, the last edge has the provenance "observed"
      And the observed graph gives its schema_version as 2
      When the graphs are diffed
      Then it is refused as "declared.invalid.provenance"

    @scenario/refusals/order/least-duplicate @G2
    Scenario: Of several nodes listed twice the least is named, whichever comes first
      Given the declared graph lists the node "search" twice
      And the declared graph lists the node "fetch" twice
      And the declared graph lists the node "zip" twice
      When the graphs are diffed
      Then it is refused as "declared.duplicate_node", naming "fetch"
      When the graphs are diffed again, with everything listed in reverse
      Then it is refused as "declared.duplicate_node", naming "fetch"

    @scenario/refusals/order/first-dangling @G2
    Scenario: Of several missing ends the least edge's is named, and its start before its target
      Given "mail" is observed to read "contacts"
      And the observed graph lacks the node "fetch"
      And the observed graph lacks the node "contacts"
      And the observed graph lacks the node "mail"
      When the graphs are diffed
      Then it is refused as "observed.dangling_edge", naming "mail"
      When the graphs are diffed again, with everything listed in reverse
      Then it is refused as "observed.dangling_edge", naming "mail"

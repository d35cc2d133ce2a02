Feature: Graph envelopes

  One graph can be hashed too. Its bytes are called its envelope.

  @scenario/envelopes/worked-example @G3 @H3
  Scenario: A whole envelope, byte for byte, with its version first
    Given the declared graph has the server "s/server"
    And "s/server" is declared to invoke "s/tool/t"
    And in the declared graph, the node "s/tool/t" has the labels {"mode":"read_only"}
    When the declared graph is encoded
    Then the bytes are:
      """
      {"schema_version":3,
       "algorithm":"sha256",
       "nodes":[
         {"id":"s/server","kind":"server","labels":{},"level":"server"},
         {"id":"s/tool/t","kind":"tool","labels":{"mode":"read_only"},"level":"server"}],
       "edges":[
         {"from":"s/server","kind":"invoke","provenance":"declared","sign":"unset","to":"s/tool/t"}]}
      """
    And the hash is a401cd47f0f0410d17248538eb8a3ef00018f6a31bf6fb6a7b9b0ba3377f570e

  @scenario/envelopes/encodes-to-itself @G3
  Scenario Outline: An envelope of version <version> encodes to itself
    Given the graphs are of version <version>
    And "search" is declared to invoke "cafe<U+0301>" with the sign "hold"
    And in the declared graph, the node "search" has the labels {"z":[2,1],"a":{"tab":"\t"}}
    When the declared graph is encoded
    Then the envelope lists the nodes "caf<U+00E9>" and "search"
    When the envelope is read back and encoded
    Then both answers have the same bytes

    Examples:
      | row | version |
      | v1  | 1       |
      | v3  | 3       |
      | v4  | 4       |

  @scenario/envelopes/both-provenances @G4 @G3
  Scenario: Declared and observed edges may share an envelope, and reordering them changes no byte
    Given "search" is declared and observed to invoke "fetch"
    And "search" is declared to read "cache" with the sign "allow"
    And "fetch" is observed to read "cache"
    When the declared and observed graphs are encoded as one
    Then the envelope lists the edges:
      | from   | to    | kind   | provenance | sign  |
      | fetch  | cache | read   | observed   | unset |
      | search | cache | read   | declared   | allow |
      | search | fetch | invoke | declared   | unset |
      | search | fetch | invoke | observed   | unset |
    When the declared and observed graphs are encoded as one again, with everything listed in reverse
    Then both answers have the same bytes

  @scenario/envelopes/two-orders @G4 @D7
  Scenario: A record sorts by UTF-16 and an envelope by UTF-8, so they disagree about an emoji
    Given "<U+1F600>" is declared to invoke "<U+FF21>"
    And "<U+FF21>" is declared to invoke "<U+1F600>"
    When the graphs are diffed
    Then the classes hold exactly, in this order:
      | class                   | from      | kind   | to        |
      | declared_never_observed | <U+1F600> | invoke | <U+FF21>  |
      | declared_never_observed | <U+FF21>  | invoke | <U+1F600> |
    When the declared graph is encoded
    Then the envelope lists the nodes "<U+FF21>" and "<U+1F600>"
    And the envelope lists the edges:
      | from      | to        | kind   | provenance | sign  |
      | <U+FF21>  | <U+1F600> | invoke | declared   | unset |
      | <U+1F600> | <U+FF21>  | invoke | declared   | unset |

  @scenario/envelopes/no-weight @G1 @G3
  Scenario: A weight never reaches the envelope
    Given "search" is observed to invoke "fetch"
    When the observed graph is encoded
    Then the envelope lists the nodes "fetch" and "search"
    When in the observed graph, the last edge has the weight 4711
    And the observed graph is encoded again
    Then both answers have the same bytes

  @scenario/envelopes/symbols @V1
  Scenario: A symbol in a label is written as the string of its name
    Given the declared graph has the tool "fetch"
    And in the declared graph, the node "fetch" has the labels {"mode":"read_only"}
    When the declared graph is encoded
    Then the bytes contain '"labels":{"mode":"read_only"}'
    When in the declared graph, the node "fetch" has the labels {"mode":{"$atom":"read_only"}}
    And the declared graph is encoded again
    Then both answers have the same bytes

  Rule: An envelope is refused for the same faults as a diff, under other codes

    @scenario/envelopes/unsound @G5 @G2
    Scenario: A fault in the graph's structure is an invalid graph
      Given "search" is declared to invoke "fetch"
      And the declared graph lacks the node "fetch"
      When the declared graph is encoded
      Then it is refused as "uncanonical.invalid_graph.dangling_edge", naming "fetch"

    @scenario/envelopes/no-bytes @G5 @G2
    Scenario: A fault in its text keeps its own code
      Given the declared graph has the tools "caf<U+00E9>" and "cafe<U+0301>"
      When the declared graph is encoded
      Then it is refused as "uncanonical.duplicate_id_after_nfc", naming "caf<U+00E9>"

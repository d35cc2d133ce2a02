Feature: Versions and hashes

  Graphs have four versions and records three. Old records stay as they were
  written, so each version keeps its own signs, counts and digests.

  Background:
    Given "search" is declared to invoke "fetch" with the sign "allow"
    And "search" is observed to invoke "fetch"

  @scenario/versions/record @H1 @D7
  Scenario Outline: Graphs of version <graphs> give a record of version <record> with <counts> counts
    Given the graphs are of version <graphs>
    When the graphs are diffed
    Then the member "schema_version" is written as <record>
    And the members are, in this order, <members>
    And the coverage has <counts> counts
    And the hash is the sha256 of the bytes

    Examples:
      | row | graphs | record | counts | members                                                           |
      | v1  | 1      | 1      | 8      | "classes", "coverage", "schema_version" and "window"              |
      | v2  | 2      | 2      | 10     | "classes", "coverage", "schema_version" and "window"              |
      | v3  | 3      | 3      | 10     | "algorithm", "classes", "coverage", "schema_version" and "window" |
      | v4  | 4      | 3      | 10     | "algorithm", "classes", "coverage", "schema_version" and "window" |

  @scenario/versions/four-as-three @H1
  Scenario: A record does not show whether its graphs were of version 3 or 4
    When the graphs are diffed
    Then the only edge is classed as declared_and_observed
    When the graphs are of version 4
    And the graphs are diffed again
    Then both answers have the same bytes

  @scenario/versions/unknown-abstains @D3 @H1
  Scenario: In version 1 it is "unknown" that abstains
    Given the graphs are of version 1
    And in the observed graph, the last edge has the sign "unknown"
    When the graphs are diffed
    Then the only edge is classed as declared_and_observed
    When in the observed graph, the last edge has the sign "hold"
    And the graphs are diffed again
    Then the only edge is classed as changed_sign

  @scenario/versions/foreign-sign @H1 @G1
  Scenario Outline: Version <version> has no sign "<sign>", and does not translate it
    Given the graphs are of version <version>
    And in the observed graph, the last edge has the sign "<sign>"
    When the graphs are diffed
    Then it is refused as "observed.invalid.sign"

    Examples:
      | row           | version | sign       |
      | v1-unset      | 1       | unset      |
      | v1-ungoverned | 1       | ungoverned |
      | v3-unknown    | 3       | unknown    |

  @scenario/versions/template-too-early @G1
  Scenario: Version 3 has no resource templates
    Given the declared graph has the resource_template "files"
    When the graphs are diffed
    Then it is refused as "declared.invalid.kind"

  @scenario/versions/template @G1
  Scenario: Version 4 has resource templates
    Given the graphs are of version 4
    And the declared graph has the resource_template "files"
    When the graphs are diffed
    Then the coverage counts:
      | declared_nodes | 3 |

  @scenario/versions/no-upgrade @G2 @H1
  Scenario: A graph of another version is refused, never upgraded
    Given the observed graph gives its schema_version as 2
    When the graphs are diffed
    Then it is refused as "observed.invalid.schema_version"

  Rule: From version 3 the bytes name their digest

    @scenario/versions/default-digest @H2
    Scenario: Asking for sha256 is the same as not asking
      When the graphs are diffed
      Then the member "algorithm" is written as "sha256"
      When the algorithm is "sha256"
      And the graphs are diffed again
      Then both answers have the same bytes

    @scenario/versions/other-digest @H2 @H3
    Scenario Outline: <algorithm> changes only the record's first member, and the hash
      When the graphs are diffed
      And the algorithm is "<algorithm>"
      And the graphs are diffed again
      Then the answers differ only in that '{"algorithm":"sha256",' has become '{"algorithm":"<algorithm>",'
      And the hash is the <algorithm> of the bytes

      Examples:
        | row    | algorithm |
        | sha384 | sha384    |
        | sha512 | sha512    |

    @scenario/versions/envelope-digest @H2 @H3
    Scenario: sha512 changes only the envelope's second member, and the hash
      When the declared graph is encoded
      And the algorithm is "sha512"
      And the declared graph is encoded again
      Then the answers differ only in that ':3,"algorithm":"sha256",' has become ':3,"algorithm":"sha512",'
      And the hash is the sha512 of the bytes

    @scenario/versions/no-such-digest @H2
    Scenario Outline: Version <version> cannot be hashed with "<algorithm>"
      Given the graphs are of version <version>
      And the algorithm is "<algorithm>"
      When the graphs are diffed
      Then it is refused as "invalid.algorithm"

      Examples:
        | row       | version | algorithm |
        | v2-sha384 | 2       | sha384    |

      @needs:untyped
      Examples:
        | row      | version | algorithm |
        | sha1     | 3       | sha1      |
        | capitals | 3       | SHA256    |

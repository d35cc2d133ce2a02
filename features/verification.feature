Feature: Verification

  An auditor holds some bytes and the hash that is claimed for them. Verifying
  says whether they belong together, and whether the bytes are a record that an
  honest implementation could have written.

  Rule: What is written is accepted

    Background:
      Given "search" is declared to invoke "<U+FF21>" with the sign "allow"
      And "search" is observed to invoke "<U+FF21>" with the sign "deny"
      And "search" is declared to invoke "<U+1F600>" with the sign "hold"
      And "search" is observed to invoke "<U+1F600>" with the sign "allow"
      And "search" is declared to read "cafe<U+0301>"
      And each graph has the server "idle"

    @scenario/verification/written-record @A4 @H3
    Scenario Outline: What diff writes at version <graphs> with <algorithm>, verify accepts
      Given the graphs are of version <graphs>
      And the algorithm is "<algorithm>"
      When the graphs are diffed
      And the answer is held with its hash
      And the held bytes are verified
      Then they are accepted as a diff record of version <record> under <algorithm>

      Examples:
        | row       | graphs | record | algorithm |
        | v1        | 1      | 1      | sha256    |
        | v2        | 2      | 2      | sha256    |
        | v3        | 3      | 3      | sha256    |
        | v3-sha384 | 3      | 3      | sha384    |
        | v4        | 4      | 3      | sha512    |

    @scenario/verification/written-envelope @A4 @H3
    Scenario Outline: An envelope that is written at version <version> is accepted
      Given the graphs are of version <version>
      When the declared and observed graphs are encoded as one
      And the answer is held with its hash
      And the held bytes are verified
      Then they are accepted as a graph envelope of version <version> under sha256

      Examples:
        | row | version |
        | v2  | 2       |
        | v4  | 4       |

  Rule: A record that was tampered with is refused

    Background:
      Given these bytes are held with their sha256 hash:
        """
        {"algorithm":"sha256",
         "classes":{
           "changed_sign":[
             {"declared_sign":"allow","from":"fetch","kind":"read","observed_sign":"deny","to":"cache"}],
           "declared_and_observed":[],
           "declared_never_observed":[
             {"from":"search","kind":"invoke","to":"mail"},
             {"from":"search","kind":"invoke","to":"print"}],
           "observed_but_undeclared":[
             {"from":"search","kind":"invoke","to":"shell"}]},
         "coverage":{
           "declared_and_observed":1,"declared_edges":3,"declared_endpoint_covered":1,"declared_nodes":5,
           "declared_sign_only":0,"nodes_in_both":3,"observed_edges":2,"observed_endpoint_declared":1,
           "observed_nodes":4,"observed_sign_only":0},
         "schema_version":3,
         "window":{"day":"Monday"}}
        """

    @scenario/verification/hash-binds-bytes @A4
    Scenario: The hash catches any change, unless the forger can replace the hash too
      When the held bytes are verified
      Then they are accepted as a diff record of version 3 under sha256
      When 'Monday' is changed to 'Friday'
      And the held bytes are verified
      Then it is refused as "hash"
      When the held bytes are hashed again with sha256
      And the held bytes are verified
      Then they are accepted as a diff record of version 3 under sha256

    @scenario/verification/as-held @A4 @H3
    Scenario: Bytes are hashed as they are held, with the newline that an editor added
      When '<U+000A>' is added at the end
      And the held bytes are verified
      Then it is refused as "hash"

    @scenario/verification/named-digest @A4 @H2
    Scenario: The bytes say which digest counts, and the length of the hash does not
      When the held bytes are hashed again with sha512
      And the held bytes are verified
      Then it is refused as "hash"
      When 'sha256' is changed to 'sha512'
      And the held bytes are hashed again with sha512
      And the held bytes are verified
      Then they are accepted as a diff record of version 3 under sha512

    @scenario/verification/byte-order-mark @A1
    Scenario: A byte-order mark is not JSON
      When '<U+FEFF>' is added at the start
      And the held bytes are hashed again with sha256
      And the held bytes are verified
      Then it is refused as "json"

    @scenario/verification/hashed-again
    Scenario Outline: A fresh hash does not save a record in which <what>
      When '<old>' is changed to '<new>'
      And the held bytes are hashed again with sha256
      And the held bytes are verified
      Then it is refused as "<code>"

      @A1
      Examples:
        | row       | what               | old       | new      | code |
        | cut-short | the end is missing | Monday"}} | Monday"} | json |

      @A2
      Examples:
        | row      | what                              | old                | new                | code    |
        | record-4 | the version is one of graphs only | "schema_version":3 | "schema_version":4 | version |

      @A3
      Examples:
        | row              | what                       | old                   | new                | code      |
        | no-algorithm     | no digest is named         | "algorithm":"sha256", |                    | algorithm |
        | old-names-digest | version 2 names its digest | "schema_version":3    | "schema_version":2 | algorithm |

      @A5 @needs:strict_verify
      Examples:
        | row          | what               | old            | new                           | code        |
        | space        | a space was added  | "day":"Monday" | "day": "Monday"               | uncanonical |
        | repeated-key | a key stands twice | "day":"Monday" | "day":"Friday","day":"Monday" | uncanonical |

      @A6 @needs:strict_verify
      Examples:
        | row          | what               | old      | new                    | code  |
        | extra-member | a member was added | "window" | "signed":true,"window" | shape |

      @A7
      Examples:
        | row      | what                   | old    | new       | code       |
        | old-sign | a sign is of version 1 | "deny" | "unknown" | vocabulary |

      @A8 @needs:strict_verify
      Examples:
        | row         | what                     | old     | new     | code  |
        | entry-twice | an entry stands twice    | "print" | "mail"  | order |
        | unsorted    | entries are out of order | "mail"  | "queue" | order |

      @A9 @needs:strict_verify
      Examples:
        | row            | what                          | old     | new     | code       |
        | two-classes    | an edge is in two classes     | "shell" | "mail"  | membership |
        | sign-abstains  | a changed sign abstains       | "deny"  | "unset" | membership |
        | sign-unchanged | a changed sign did not change | "deny"  | "allow" | membership |

      @A10 @needs:strict_verify
      Examples:
        | row              | what                        | old                                            | new                           | code   |
        | drift-erased     | the drift was erased        | {"from":"search","kind":"invoke","to":"shell"} |                               | counts |
        | coverage-boosted | more is covered than exists | "declared_endpoint_covered":1                  | "declared_endpoint_covered":4 | counts |

    @scenario/verification/order/before-the-hash @A2 @A3 @A4 @needs:refusal_codes
    Scenario: The version is checked first, then the algorithm, and only then the hash
      When '"algorithm":"sha256",' is changed to ''
      And the held bytes are verified
      Then it is refused as "algorithm"
      When '"schema_version":3' is changed to '"schema_version":9'
      And the held bytes are verified
      Then it is refused as "version"

    @scenario/verification/order/after-the-hash @A8 @A7 @A9 @A10 @needs:refusal_codes @needs:strict_verify
    Scenario: Vocabulary is checked before order, order before membership, and that before the counts
      When '"declared_edges":3' is changed to '"declared_edges":7'
      And '"deny"' is changed to '"allow"'
      And the held bytes are hashed again with sha256
      And the held bytes are verified
      Then it is refused as "membership"
      When '"mail"' is changed to '"queue"'
      And the held bytes are hashed again with sha256
      And the held bytes are verified
      Then it is refused as "order"
      When '"read"' is changed to '"write"'
      And the held bytes are hashed again with sha256
      And the held bytes are verified
      Then it is refused as "vocabulary"

  Rule: Old bytes are judged by their own version

    @scenario/verification/old-envelope @H3 @A7
    Scenario: "unknown" belongs in an envelope of version 1, and not in one of version 2
      Given these bytes are held with their sha256 hash:
        """
        {"schema_version":1,
         "nodes":[{"id":"retry","kind":"tool","labels":{},"level":"server"}],
         "edges":[{"from":"retry","kind":"invoke","provenance":"declared","sign":"unknown","to":"retry"}]}
        """
      When the held bytes are verified
      Then they are accepted as a graph envelope of version 1 under sha256
      When '"schema_version":1' is changed to '"schema_version":2'
      And the held bytes are hashed again with sha256
      And the held bytes are verified
      Then it is refused as "vocabulary"

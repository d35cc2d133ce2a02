Feature: The record's bytes

  A record is hashed and signed, so the same facts must give the same bytes from
  every implementation, every time. Where bytes are shown on several lines, the
  line breaks and the indentation are not part of them.

  @scenario/bytes/worked-example @D7 @V2 @H3
  Scenario: A whole record, byte for byte
    Given each graph has the server "srv/server"
    And "srv/tool/a" is declared and observed to invoke "srv/tool/b"
    And "srv/tool/a" is declared to invoke "srv/tool/c"
    And "srv/tool/b" is observed to invoke "srv/tool/c"
    And "srv/tool/c" is declared to invoke "srv/tool/a" with the sign "allow"
    And "srv/tool/c" is observed to invoke "srv/tool/a" with the sign "deny"
    And "srv/tool/b" is declared to invoke "srv/tool/a" with the sign "allow"
    And "srv/tool/b" is observed to invoke "srv/tool/a"
    And the window is {"started_at":"2026-09-14T00:00:00Z","ended_at":"2026-09-14T01:00:00Z"}
    When the graphs are diffed
    Then the bytes are:
      """
      {"algorithm":"sha256",
       "classes":{
         "changed_sign":[
           {"declared_sign":"allow","from":"srv/tool/c","kind":"invoke","observed_sign":"deny","to":"srv/tool/a"}],
         "declared_and_observed":[
           {"from":"srv/tool/a","kind":"invoke","to":"srv/tool/b"},
           {"from":"srv/tool/b","kind":"invoke","to":"srv/tool/a"}],
         "declared_never_observed":[
           {"from":"srv/tool/a","kind":"invoke","to":"srv/tool/c"}],
         "observed_but_undeclared":[
           {"from":"srv/tool/b","kind":"invoke","to":"srv/tool/c"}]},
       "coverage":{
         "declared_and_observed":3,"declared_edges":4,"declared_endpoint_covered":4,"declared_nodes":4,
         "declared_sign_only":1,"nodes_in_both":4,"observed_edges":4,"observed_endpoint_declared":4,
         "observed_nodes":4,"observed_sign_only":0},
       "schema_version":3,
       "window":{"ended_at":"2026-09-14T01:00:00Z","started_at":"2026-09-14T00:00:00Z"}}
      """
    And the hash is a8a4206fb65febc83ed099be8b7408b6938795efc8a92f7cac1f53781c4312e1

  @scenario/bytes/name
  Scenario Outline: In a name, <what>
    Given "search" is observed to invoke "<name>"
    When the graphs are diffed
    Then the bytes contain '"to":"<written>"'

    # In a table, two backslashes stand for one.
    @V5
    Examples:
      | row       | what                                | name                      | written                   |
      | quote     | a quote and a backslash are escaped | a<U+0022>b\\c             | a\\"b\\\\c                |
      | control   | control characters are escaped      | <U+0009><U+001B>          | \\t\\u001b                |
      | markup    | slashes and markup are left alone   | a/b<c&d>                  | a/b<c&d>                  |
      | non-ascii | all that is not ASCII is left alone | <U+00E9><U+2028><U+1F600> | <U+00E9><U+2028><U+1F600> |

  @scenario/bytes/empty-name @G2
  Scenario: The empty string is a name like any other
    Given "search" is observed to invoke ""
    When the graphs are diffed
    Then the bytes contain '{"from":"search","kind":"invoke","to":""}'

  Rule: Entries ascend by their start, then their target, then their kind

    @scenario/bytes/order/fields @D7
    Scenario: The target counts before the kind, though it is written after it
      Given "b" is observed to invoke "a"
      And "a" is observed to invoke "c"
      And "a" is observed to supervise "b"
      And "a" is observed to read "b"
      And "a" is observed to message "b"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from | to | kind      |
        | observed_but_undeclared | a    | b  | message   |
        | observed_but_undeclared | a    | b  | read      |
        | observed_but_undeclared | a    | b  | supervise |
        | observed_but_undeclared | a    | c  | invoke    |
        | observed_but_undeclared | b    | a  | invoke    |

    @scenario/bytes/order/changed-sign @D7
    Scenario: Signs have no say in the order, though one is written first
      Given "b" is declared to invoke "c" with the sign "allow"
      And "b" is observed to invoke "c" with the sign "deny"
      And "a" is declared to invoke "c" with the sign "hold"
      And "a" is observed to invoke "c" with the sign "ungoverned"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class        | from | kind   | to | declared_sign | observed_sign |
        | changed_sign | a    | invoke | c  | hold          | ungoverned    |
        | changed_sign | b    | invoke | c  | allow         | deny          |

    @scenario/bytes/order/names @D7
    Scenario Outline: Names ascend by UTF-16 code units, so <what>
      Given "<second>" is declared to invoke "a"
      And "<first>" is declared to invoke "z"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from     | kind   | to |
        | declared_never_observed | <first>  | invoke | z  |
        | declared_never_observed | <second> | invoke | a  |

      Examples:
        | row      | what                                      | first     | second   |
        | capitals | capitals come before small letters        | Zip       | fetch    |
        | prefix   | a name comes before those that extend it  | mail      | mail out |
        | emoji    | an emoji comes before a full-width letter | <U+1F600> | <U+FF21> |

    @scenario/bytes/order/after-composing @D7 @V3
    Scenario: Names are composed first and sorted afterwards
      Given "e<U+0301>" is declared to invoke "a"
      And "f" is declared to invoke "a"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from     | kind   | to |
        | declared_never_observed | f        | invoke | a  |
        | declared_never_observed | <U+00E9> | invoke | a  |

  Rule: Nothing enters the bytes but the edges, their signs, the counts and the window

    Background:
      Given "search" is declared and observed to invoke "fetch"
      And "mail" is declared and observed to read "contacts"
      And "search" is observed to invoke "shell"
      And "fetch" is observed to invoke "shell"
      And the window is {"to":2,"from":{"hour":1,"day":1}}
      When the graphs are diffed
      Then the coverage counts:
        | declared_edges | 2 |
        | observed_edges | 4 |

    @scenario/bytes/twice @D8
    Scenario: The same request twice gives the same bytes
      When the graphs are diffed again
      Then both answers have the same bytes

    @scenario/bytes/reordered @D8 @D7 @V4
    Scenario: Reordering nodes, edges and members changes no byte
      When the graphs are diffed again, with everything listed in reverse
      Then both answers have the same bytes

    @scenario/bytes/no-trace @D8
    Scenario Outline: No byte changes with <what>
      When in the observed graph, <change>
      And the graphs are diffed again
      Then both answers have the same bytes

      Examples:
        | row               | what                | change                                          |
        | weight            | a weight            | the last edge has the weight 4711               |
        | fractional-weight | a fractional weight | the last edge has the weight 0.5                |
        | labels            | a node's labels     | the node "shell" has the labels {"mode":"root"} |
        | unknown-member    | a member of its own | the last edge has the note "seen on Monday"     |

Feature: The window

  The window says what stretch of observation a record is about. The caller
  supplies it, it may be any object, and the record carries it in canonical form.

  Background:
    Given "search" is declared and observed to invoke "fetch"

  @scenario/window/any-object @D5
  Scenario Outline: The window is whatever the caller says: <row>
    Given the window is <window>
    When the graphs are diffed
    Then the member "window" is written as <window>

    Examples:
      | row             | window                                              |
      | empty           | {}                                                  |
      | not-about-time  | {"build":4711,"dirty":false,"tag":null}             |
      | ends-too-early  | {"ended_at":"2026-01-01","started_at":"2026-12-31"} |
      | like-the-record | {"algorithm":"md5","classes":[],"schema_version":9} |

  @scenario/window/changes-nothing-else @D5 @H3
  Scenario: Another window changes nothing else in the record, and is under the hash
    Given the window is {"day":"Monday"}
    When the graphs are diffed
    And the window is {"day":"Friday"}
    And the graphs are diffed again
    Then the answers differ only in that 'Monday' has become 'Friday'
    And the hash is the sha256 of the bytes

  @scenario/window/not-remembered @D5 @D6
  Scenario: A missing window is not filled in, not even from the diff before
    Given the window is {"day":"Monday"}
    When the graphs are diffed
    Then the member "window" is written as {"day":"Monday"}
    When there is no window
    And the graphs are diffed again
    Then it is refused as "missing.window"

  @scenario/window/canonical
  Scenario Outline: In the window, <what>
    Given the window is <given>
    When the graphs are diffed
    Then the member "window" is written as <written>

    @V4
    Examples:
      | row         | what                                      | given                        | written                      |
      | sorted-deep | members are sorted at every depth         | {"z":[{"b":1,"a":2}]}        | {"z":[{"a":2,"b":1}]}        |
      | capitals    | capitals sort before small letters        | {"a":0,"B":0}                | {"B":0,"a":0}                |
      | emoji       | an emoji sorts before a full-width letter | {"<U+FF21>":0,"<U+1F600>":0} | {"<U+1F600>":0,"<U+FF21>":0} |
      | digits      | keys of digits sort as text               | {"9":0,"10":0}               | {"10":0,"9":0}               |

    @V7
    Examples:
      | row   | what                                | given            | written          |
      | array | arrays keep their order and repeats | {"a":[3,1,3,[]]} | {"a":[3,1,3,[]]} |

    @V3
    Examples:
      | row            | what                                     | given                     | written                 |
      | composed-first | keys are composed before they are sorted | {"e<U+0301>":0,"f":0}     | {"f":0,"<U+00E9>":0}    |
      | composed       | keys and strings are composed            | {"e<U+0301>":"A<U+030A>"} | {"<U+00E9>":"<U+00C5>"} |

    @V6
    Examples:
      | row         | what                      | given                      | written                    |
      | nanoseconds | integers keep every digit | {"ns":1789000000000000001} | {"ns":1789000000000000001} |

  @scenario/window/no-bytes @D6
  Scenario Outline: A window is refused if it <what>
    Given the window is <window>
    When the graphs are diffed
    Then it is refused as "uncanonical.label_value"

    @V1
    Examples:
      | row   | what          | window            |
      | float | holds a float | {"hours":[1,1.5]} |

    @V4
    Examples:
      | row       | what                       | window                       |
      | twin-keys | spells one key in two ways | {"<U+00E9>":1,"e<U+0301>":2} |

    @needs:untyped
    Examples:
      | row  | what      | window       |
      | null | is null   | null         |
      | text | is a text | "2026-09-14" |

  @scenario/window/same-as-value @D5 @V4
  Scenario: The record writes its window as any value is written
    Given the window is {"to":"caf<U+00E9>","from":{"b":[2,1],"a":null}}
    When the window is encoded on its own
    Then the bytes are:
      """
      {"from":{"a":null,"b":[2,1]},"to":"caf<U+00E9>"}
      """
    When the graphs are diffed
    Then the record's window has those same bytes

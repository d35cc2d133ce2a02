Feature: Embedded documents

  A replay test compares a recorded body, the baseline, with a new one, the
  candidate. Services echo requests as strings whose inner order changes from
  process to process, so the comparison looks into strings that carry JSON or
  form pairs. Its two engines differ only in how they compare arrays.

  "They agree" and "they differ at" are the whole answer: no other path differs,
  and order was set aside only where the step says so.

  Rule: The two engines share one policy

    @scenario/embedded/echo @B4 @B5 @B10
    Scenario Outline: The <engine> engine sees through a reordered echo, and still finds a changed amount in it
      Given the baseline is {"headers":{"via":"gw","accept":"json"},"body":"amount=100&currency=EUR"}
      And the candidate is {"body":"currency=EUR&amount=100","headers":{"accept":"json","via":"gw"}}
      And each body is echoed as a string in the member "request" of a new body
      When the <engine> engine compares the bodies
      Then they agree
      When the baseline is {"headers":{"via":"gw","accept":"json"},"body":"amount=100&currency=EUR"}
      And the candidate is {"body":"currency=EUR&amount=900","headers":{"accept":"json","via":"gw"}}
      And each body is echoed as a string in the member "request" of a new body
      And the <engine> engine compares the bodies
      Then they differ at $.request.body.amount

      Examples:
        | row       | engine    |
        | ordered   | ordered   |
        | unordered | unordered |

    @scenario/embedded/one-policy @B10
    Scenario Outline: To both engines, <what>
      Given the baseline is <baseline>
      And the candidate is <candidate>
      And each body is echoed as a string in the member "echo" of a new body
      When the ordered engine compares the bodies
      Then they <verdict>
      When the unordered engine compares the bodies
      Then they <verdict>

      @B4
      Examples: Documents
        | row           | what                                    | baseline      | candidate          | verdict            |
        | document      | a document's layout does not matter     | {"a":1,"b":2} | { "b": 2, "a": 1 } | agree              |
        | member-gained | a document's new member is a difference | {"a":1}       | {"a":1,"b":2}      | differ at $.echo.b |

      @B5
      Examples: Forms
        | row           | what                         | baseline    | candidate   | verdict            |
        | form          | a form's keys have no order  | a=1&b=2&a=3 | b=2&a=1&a=3 | agree              |
        | stays-encoded | a form's values stay encoded | a=x%20y&b=2 | a=x+y&b=2   | differ at $.echo.a |

      @B3
      Examples: All other strings are compared as they are
        | row       | what                                | baseline      | candidate         | verdict          |
        | prose     | prose with an ampersand is no form  | salt & pepper | pepper & salt     | differ at $.echo |
        | one-pair  | a single pair is no form            | a=1           | a=2               | differ at $.echo |
        | scalar    | a number in a string is no document | 1.0           | 1.00              | differ at $.echo |
        | two-sorts | a form is never a document          | a=1&b=2       | {"a":"1","b":"2"} | differ at $.echo |

      @B9
      Examples: Numbers
        | row          | what                     | baseline  | candidate  | verdict            |
        | same-decimal | 1.0 is 1.00              | {"n":1.0} | {"n":1.00} | agree              |
        | integer      | 1.0 is not the integer 1 | {"n":1.0} | {"n":1}    | differ at $.echo.n |

      @B11 @needs:strict_compare
      Examples:
        | row  | what               | baseline   | candidate | verdict            |
        | null | null is not absent | {"a":null} | {}        | differ at $.echo.a |

      @B12 @needs:strict_compare
      Examples:
        | row          | what                           | baseline                  | candidate | verdict            |
        | long-decimal | every digit of a number counts | {"n":0.10000000000000001} | {"n":0.1} | differ at $.echo.n |

      @B13 @needs:strict_compare
      Examples:
        | row           | what                                    | baseline      | candidate | verdict          |
        | repeated-name | text that repeats a name is no document | {"a":1,"a":2} | {"a":2}   | differ at $.echo |

      @B14 @needs:strict_compare
      Examples:
        | row        | what                       | baseline  | candidate | verdict                 |
        | dotted-key | a key with a dot is quoted | {"a.b":1} | {"a.b":2} | differ at $.echo["a.b"] |

    @scenario/embedded/whole-body @B1 @B10
    Scenario Outline: To both engines, <what>
      Given the baseline is <baseline>
      And the candidate is <candidate>
      When the ordered engine compares the bodies
      Then they <verdict>
      When the unordered engine compares the bodies
      Then they <verdict>

      Examples:
        | row      | what                                     | baseline             | candidate             | verdict        |
        | escapes  | an escape is the character it stands for | {"to":"a/b"}         | {"to":"\u0061\/b"}    | agree          |
        | no-nfc   | two spellings of a name are a difference | {"to":"caf<U+00E9>"} | {"to":"cafe<U+0301>"} | differ at $.to |
        | not-json | a body that is not JSON is one string    | Bad Gateway          | Not Found             | differ at $    |

    @scenario/embedded/echo-of-an-echo @B4 @B2
    Scenario: Entering a string adds no step to the path, however often, and either body may be the baseline
      Given the baseline is {"amount":100,"note":"rent"}
      And the candidate is {"tip":5,"amount":900}
      And each body is echoed as a string in the member "inner" of a new body
      And each body is echoed as a string in the member "outer" of a new body
      When the ordered engine compares the bodies
      Then they differ at $.outer.inner.amount, $.outer.inner.note and $.outer.inner.tip
      When the bodies change places
      And the ordered engine compares the bodies
      Then they differ at $.outer.inner.amount, $.outer.inner.note and $.outer.inner.tip

  Rule: Only the unordered engine sets the order of an array aside, and it says where

    @scenario/embedded/arrays @B7 @B6
    Scenario: The engines part over a reordered array, inside a string exactly as outside
      Given the baseline is {"tags":["new","paid"]}
      And the candidate is {"tags":["paid","new"]}
      When the ordered engine compares the bodies
      Then they differ at $.tags[0] and $.tags[1]
      When the unordered engine compares the bodies
      Then they agree, with order set aside at $.tags
      When each body is echoed as a string in the member "echo" of a new body
      And the ordered engine compares the bodies
      Then they differ at $.echo.tags[0] and $.echo.tags[1]
      When the unordered engine compares the bodies
      Then they agree, with order set aside at $.echo.tags

    @scenario/embedded/longer-array @B6 @B2
    Scenario: An element that only one body has is a difference, whichever body that is
      Given the baseline is {"tags":["new"]}
      And the candidate is {"tags":["new","paid"]}
      When the ordered engine compares the bodies
      Then they differ at $.tags[1]
      When the bodies change places
      And the ordered engine compares the bodies
      Then they differ at $.tags[1]

    @scenario/embedded/order-hides-nothing @B7
    Scenario: A reordered array does not hide the difference beside it
      Given the baseline is {"tags":["new","paid"],"amount":100}
      And the candidate is {"tags":["paid","new"],"amount":900}
      When the unordered engine compares the bodies
      Then they differ at $.amount, with order set aside at $.tags

    @scenario/embedded/repeats-count @B15 @B7 @needs:strict_compare
    Scenario: Without its order an array still has its repeats
      Given the baseline is ["fee","fee","refund"]
      And the candidate is ["refund","fee","refund"]
      When the unordered engine compares the bodies
      Then they differ at $[1]

    @scenario/embedded/forms-cancel @B15 @needs:strict_compare
    Scenario: Echoes in an array are matched by what they carry, not by their text
      Given the baseline is ["a=1&b=2","c=3&d=4"]
      And the candidate is ["d=4&c=3","b=2&a=1"]
      When the unordered engine compares the bodies
      Then they agree, with order set aside at $

  Rule: A path can be ignored, inside a string too

    @scenario/embedded/ignore @B8
    Scenario Outline: The <engine> engine passes over an ignored path, and not over one that starts like it
      Given the baseline is {"nonce":17,"nonce_age":1,"body":"sig=ab&signer=x"}
      And the candidate is {"nonce":42,"nonce_age":2,"body":"signer=y&sig=cd"}
      And each body is echoed as a string in the member "echo" of a new body
      When the <engine> engine compares the bodies
      Then they differ at $.echo.nonce, $.echo.nonce_age, $.echo.body.sig and $.echo.body.signer
      When the comparison ignores $.echo.nonce and $.echo.body.sig
      And the <engine> engine compares the bodies
      Then they differ at $.echo.nonce_age and $.echo.body.signer

      Examples:
        | row     | engine  |
        | ordered | ordered |

      @B15 @needs:strict_compare
      Examples:
        | row       | engine    |
        | unordered | unordered |

  Rule: Looking into strings changes verdicts, never bytes

    @scenario/embedded/verbatim-in-window @V8
    Scenario: A record keeps a document and a form in its window as they were given
      Given the window is {"filter":"{\"z\": 1.0, \"a\": [2, 1]}","query":"z=1&a=2"}
      When the graphs are diffed
      Then the member "window" is written as {"filter":"{\"z\": 1.0, \"a\": [2, 1]}","query":"z=1&a=2"}

    @scenario/embedded/verbatim-in-name @V8 @D1
    Scenario: Names that carry the same form in another order are two tools
      Given "search" is declared to read "find?a=1&b=2&c=3"
      And "search" is observed to read "find?a=1&c=3&b=2"
      When the graphs are diffed
      Then the classes hold exactly, in this order:
        | class                   | from   | kind | to               |
        | declared_never_observed | search | read | find?a=1&b=2&c=3 |
        | observed_but_undeclared | search | read | find?a=1&c=3&b=2 |

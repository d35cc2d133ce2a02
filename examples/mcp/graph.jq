# Turns JSON-RPC messages into a graph in which the server invokes each tool.
#
#   jq -Rs --arg server NAME --arg tools listed|called -f graph.jq FILE...
#
# The text is JSON, JSON Lines or server-sent events. Whatever else it meets is an
# error, as a graph that lacks a tool would show no drift.

def events:
  split("\n\n")
  | if last | test("(^|\n)data") then error("the stream ends within an event") else .[] end
  | [split("\n")[]
     | if test("^data(:|$)") then .[5:]
       elif test("^(:|$|(event|id|retry)(:|$))") then empty
       else error("this is neither JSON nor a line of an event: \(.)") end]
  | join("\n");

def messages:
  ltrimstr("\ufeff") | split("\r\n") | join("\n")
  | if test("\\A\\s*[\\[{]") then (. as $text | try [fromjson | tojson] catch [$text | splits("\n(?=[\\[{])")])[] else events end
  | select(test("\\S")) | fromjson
  | if type == "array" then .[] else . end   # a batch
  | if type == "object" and .jsonrpc == "2.0" then . else error("this is no JSON-RPC message: \(tojson[:80])") end;

def listed:
  map(.result | objects | select(has("tools")))
  | if length == 0 then error("there is no answer to tools/list")
    elif all(.nextCursor != null) then error("the last page of tools/list is missing")
    else map(.tools[].name) end;

def called:
  map(select(.method == "tools/call").params.name)
  | if length == 0 then error("there is no tools/call") else . end;

def escaped: gsub("%"; "%25") | gsub("/"; "%2F");   # rule G6

[messages]
| if $tools == "listed" then listed elif $tools == "called" then called else error("tools is listed or called") end
| ($server | escaped) as $name
| "\($name)/server" as $from
| (map("\($name)/tool/\(escaped)") | unique) as $ids   # an edge is listed once, however often it ran
| {
    schema_version: 3,
    nodes: ([{id: $from, kind: "server", level: "server"}] + ($ids | map({id: ., kind: "tool", level: "server"}))),
    edges: ($ids | map({from: $from, to: ., kind: "invoke"}))
  }

# Turns an array of tool names into a graph in which the server invokes each.
# The server's name comes in $server.

def escaped: gsub("%"; "%25") | gsub("/"; "%2F");   # rule G6

($server | escaped) as $name
| "\($name)/server" as $from
| (map("\($name)/tool/\(escaped)") | unique) as $tools   # an edge is listed once, however often it ran
| {
    schema_version: 3,
    nodes: ([{id: $from, kind: "server", level: "server"}] + ($tools | map({id: ., kind: "tool", level: "server"}))),
    edges: ($tools | map({from: $from, to: ., kind: "invoke"}))
  }

package main

import (
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite/adapter"
)

func newServe() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer the adapter protocol with the reference",
		Long: `Serve is the reference as an adapter: a request a line on stdin and an answer a
line on stdout or, with --http, a request in each POST. An address without a host
is loopback; port 0 picks a free port. The URL is printed on stdout.`,
		Example: `  echo '{"id":1,"op":"encode_value","value":{"b":1,"a":2}}' | conform serve
  conform serve --http :8080`,
		Args: exactArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if address == "" {
				return adapter.ServeLines(os.Stdin, os.Stdout)
			}
			listener, err := net.Listen("tcp", onLoopback(address))
			if err != nil {
				return err
			}
			defer listener.Close()
			if err := files.WriteBytes("-", fmt.Appendf(nil, "http://%s/\n", reachable(listener.Addr().(*net.TCPAddr)))); err != nil {
				return err
			}
			windDown.Add(int64(adapter.ShutdownGrace))
			return adapter.ServeHTTP(cmd.Context(), listener)
		},
	}
	textFlag(cmd, &address, "http", "listen on `ADDR`, such as :8080 or 0.0.0.0:8080")
	return cmd
}

// reachable turns the address "every interface" into loopback. Clients would send
// a request for 0.0.0.0 or [::] to their proxy, and Windows cannot connect to it.
func reachable(address *net.TCPAddr) net.Addr {
	if address.IP.IsUnspecified() {
		return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: address.Port}
	}
	return address
}

func onLoopback(address string) string {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}

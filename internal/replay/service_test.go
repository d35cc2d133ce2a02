package replay

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var serviceSeeds = flag.Int("seeds", 1, "how many times TestAServiceRecordedThreeTimes tries")

type object = map[string]any

// shop is a service with noise of many kinds. Its new version has eleven regressions.
func shop(random *rand.Rand, isNew bool, flakyOrder int) http.Handler {
	id := func() string { return fmt.Sprintf("%016x", random.Uint64()) }
	now := func() string {
		return fmt.Sprintf("2026-09-14T10:%02d:%02d.%06dZ", random.IntN(60), random.IntN(60), random.IntN(1e6))
	}
	shuffled := func(list ...any) []any {
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		return list
	}
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(w http.ResponseWriter, n int, broken func(n int) bool) object) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			n, _ := strconv.Atoi(r.PathValue("n"))
			if body := answer(w, n, func(at int) bool { return isNew && n == at }); body != nil {
				json.NewEncoder(w).Encode(body)
			}
		})
	}
	handle("/orders/{n}", func(w http.ResponseWriter, n int, broken func(int) bool) object {
		if n == flakyOrder {
			w.WriteHeader(http.StatusServiceUnavailable)
			return object{"error": "try again"}
		}
		captured := object{"id": id(), "at": now(), "gateway": "north", "status": "captured"}
		state := object{"state": "open", "since": now()}
		policy := object{"name": "cache", "value": "private"}
		order := object{
			"id": id(), "created": now(), "amount": 100 * n, "currency": "USD",
			"server":   []string{"a", "b", "c"}[random.IntN(3)],
			"took_ms":  random.IntN(50),
			"attempts": shuffled(captured, object{"id": id(), "at": now(), "gateway": "south", "status": "declined"}),
			"sessions": object{id(): state, id(): object{"state": "closed", "since": now()}},
			"headers":  shuffled(object{"name": "date", "value": now()}, policy),
			"receipt":  fmt.Sprintf("https://shop.example/r/%s?order=%d&signature=%s", id(), n, id()),
		}
		var offers []any
		for _, offer := range random.Perm(50)[:1+random.IntN(4)] {
			offers = append(offers, object{"sku": offer, "token": id(), "currency": "USD"})
		}
		if order["offers"] = offers; random.IntN(2) == 0 {
			order["trace"] = id()
		}
		switch {
		case broken(3):
			order["amount"] = 30000
		case broken(5):
			captured["status"] = "pending"
		case broken(7):
			delete(order, "created")
		case broken(9):
			order["receipt"] = strings.Replace(order["receipt"].(string), "order=9", "order=8", 1)
		case broken(11):
			state["state"] = "locked"
		case broken(13):
			policy["value"] = "public"
		case broken(14):
			offers[0].(object)["currency"] = "usd"
		case broken(15):
			w.WriteHeader(http.StatusAccepted)
		}
		return order
	})
	handle("/products/{n}", func(_ http.ResponseWriter, n int, broken func(int) bool) object {
		product := object{"id": fmt.Sprint("p", n), "currency": "USD", "created": now()}
		if isNew {
			product["currency"] = "usd"
		}
		if broken(2) {
			product["id"] = "p0"
		}
		return product
	})
	handle("/jobs/{n}", func(w http.ResponseWriter, n int, broken func(int) bool) object {
		w.Header().Set("Content-Type", "text/event-stream")
		for step := range random.IntN(3) {
			fmt.Fprintf(w, ": %s\n\nevent: progress\ndata: {\"step\":%d,\"at\":%q}\n\n", id(), step, now())
		}
		if broken(4) {
			n = 0
		}
		fmt.Fprintf(w, "data: {\"result\":%d,\"at\":%q}\n\n", n, now())
		return nil
	})
	return mux
}

// record asks a service, in a new order each time, and returns the HAR file.
func record(t *testing.T, random *rand.Rand, service http.Handler) string {
	server := httptest.NewServer(service)
	defer server.Close()
	var entries []object
	for _, n := range random.Perm(40) {
		for _, path := range []string{"orders", "jobs", "products"} {
			if path == "products" && n >= 3 {
				continue
			}
			url := fmt.Sprintf("%s/%s/%d?_=%d", server.URL, path, n, random.Int())
			response, err := server.Client().Get(url)
			if err != nil {
				t.Fatal(err)
			}
			body, _ := io.ReadAll(response.Body)
			response.Body.Close()
			entries = append(entries, object{"request": object{"method": "GET", "url": url}, "response": object{"status": response.StatusCode,
				"content": object{"size": len(body), "mimeType": response.Header.Get("Content-Type"), "text": body, "encoding": "base64"}}})
		}
	}
	file, _ := json.Marshal(object{"log": object{"version": "1.2", "entries": entries}})
	return string(file)
}

func TestAServiceRecordedThreeTimes(t *testing.T) {
	want := map[string]string{
		"orders/3": "$.amount", "orders/5": "$.attempts[*].status", "orders/7": "$.created", "orders/9": "$.receipt.order",
		"orders/11": "$.sessions[*].state", "orders/13": "$.headers[*].value", "orders/14": "$.offers[*]", "orders/15": "@.status",
		"products/0": "$.currency", "products/1": "$.currency", "products/2": "$.currency $.id", "jobs/4": "$[*].data.result",
	}
	for seed := range *serviceSeeds {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		put(t, "old.har", record(t, random, shop(random, false, -1)), "new.har", record(t, random, shop(random, true, -1)),
			"again.har", record(t, random, shop(random, false, 20)))
		c := usual
		c.HAR = HAROptions{IgnoreHost: true, IgnoreParams: []string{"_"}}
		got := map[string]string{}
		for _, p := range many(t, c, func(r *Replay) error { return r.Files([]string{"old.har", "new.har", "again.har"}) }).Pairs {
			if p.Status != "agree" {
				paths := map[string]bool{}
				for _, path := range p.Differences {
					paths[maskOf(path)] = true
				}
				name, _, _ := strings.Cut(strings.SplitN(p.Name, "/", 4)[3], "?")
				got[name] = strings.Join(slices.Sorted(maps.Keys(paths)), " ") + p.Error + p.Missing
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("seed %d: %s", seed, diff)
		}
	}
}

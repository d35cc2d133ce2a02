package generate

import "github.com/conform/conform/internal/suite"

// Intents returns what the author of each probe of each case expects of the reference.
func Intents(stored []suite.Case) map[string][]string {
	intents := map[string][]string{}
	for _, r := range recipes(stored) {
		for _, p := range r.probes() {
			intents[r.name()] = append(intents[r.name()], p.intent)
		}
	}
	return intents
}

var Twin = twinOf

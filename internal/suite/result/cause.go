package result

// A Cause is one bug that explains some failing cases.
type Cause struct {
	Rule     string   `json:"rule"` // "" if no rule is to blame, as for a crash
	Cases    int      `json:"cases"`
	Message  string   `json:"message"`
	Fixes    []Fix    `json:"fixes,omitempty"`
	Smallest string   `json:"smallest"` // the name of its smallest case
	Names    []string `json:"names"`    // of all its cases

	// The rest is found by experiment, for the first few causes.
	DependsOn Dependence `json:"depends_on,omitempty"`
	Rerun     string     `json:"rerun,omitempty"`   // the command that reproduces it, where its smallest case alone does not
	Outline   string     `json:"outline,omitempty"` // the smallest failing request, with long runs and lists only counted
	Request   string     `json:"request,omitempty"` // the same request whole, unless it is very large
}

// A Dependence is what decides whether a bug shows, apart from what a request says.
type Dependence string

// The dependences.
const (
	OnState  Dependence = "state"  // the requests that came before
	OnSize   Dependence = "size"   // how large the request or its answer is
	OnChance Dependence = "chance" // nothing that the runner controls: the answers vary by themselves
)

// A Fix is the usual remedy in one language.
type Fix struct {
	Language string `json:"language"`
	Text     string `json:"text"`
}

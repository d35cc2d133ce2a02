package result

// A Cause is one bug that explains some failing cases.
type Cause struct {
	Rule     string   `json:"rule"` // "" if no rule is to blame, as for a crash
	Cases    int      `json:"cases"`
	Message  string   `json:"message"`
	Fixes    []Fix    `json:"fixes,omitempty"`
	Smallest string   `json:"smallest"` // the name of its smallest case
	Names    []string `json:"names"`    // of all its cases
}

// A Fix is the usual remedy in one language.
type Fix struct {
	Language string `json:"language"`
	Text     string `json:"text"`
}

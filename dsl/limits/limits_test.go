package limits

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// figures lists the headings and numbers that pattern finds in a file, without the marks between thousands.
func figures(t *testing.T, path, pattern string) (found []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(string(text), -1) {
		found = append(found, m[1]+strings.NewReplacer("_", "", ",", "").Replace(m[2]))
	}
	return found
}

// The page has a section for each group of constants, and a row for each constant, in the same order. n << 20 is n megabytes.
func TestThePageGivesEveryLimit(t *testing.T) {
	want := figures(t, "limits.go", `^// (.*)\.\r?\nconst |^\t\w+ += ([\d_]+)`)
	if diff := cmp.Diff(want, figures(t, "../../docs/limits.md", `^## (.*?)\r?$|\| ([\d,]+) \|\r?$`)); diff != "" || len(want) == 0 {
		t.Errorf("(-limits.go +docs/limits.md):\n%s", diff)
	}
}

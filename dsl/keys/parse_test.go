package keys

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	whole      = Style{}
	percentile = Style{Percentile: true}
	fraction   = Style{Fraction: true}
)

func upTo(n int) Set { return Whole(math.MinInt, n) }
func from(n int) Set { return Whole(n, math.MaxInt) }

var cells = []struct {
	spellings []string
	style     Style
	want      Set
	formatted string
}{
	{[]string{"8", "08", "+8", " 8 ", "8.0", "8-8"}, whole, Set{{8, 9}}, "8"},
	{[]string{"01–04", "1—4", "1 - 4", "1..4", "1…4", "1 TO 4", "1,2, 3-4", "> 0 and < 5"}, whole, Set{{1, 5}}, "1-4"},
	{[]string{"−2", "–2"}, whole, Set{{-2, -1}}, "-2"},
	{[]string{"-3--1", "−3–−1"}, whole, Set{{-3, 0}}, "-3 to -1"},
	{[]string{"-1-+1"}, whole, Whole(-1, 1), "-1 to 1"},
	{[]string{"96-00"}, whole, Whole(96, 100), "96-100"},
	{[]string{"991-000"}, whole, Whole(991, 1000), "991-1000"},
	{[]string{"00", "-0"}, whole, Whole(0, 0), "0"},
	{[]string{"00-09"}, whole, Whole(0, 9), "0-9"},
	{[]string{"96-00", "96-99, 00"}, percentile, Whole(96, 100), "96-100"},
	{[]string{"00-09"}, percentile, Set{{1, 10}, {100, 101}}, "1-9, 100"},
	{[]string{"≤25", "< 26", "25 or less", "Up to 25", "under 26"}, whole, upTo(25), "<= 25"},
	{[]string{">= 60", ">59", "60 or more", "at least 60", "60 +"}, whole, from(60), "60+"},
	{[]string{"5-6, 3, 1"}, whole, Set{{1, 2}, {3, 4}, {5, 7}}, "1, 3, 5-6"},
	{[]string{"1,000+"}, whole, from(1000), "1000+"},
	{[]string{"< 3, 3+"}, whole, All(), "*"},
	{nil, fraction, Set{{-endless, 3 + 1e-9}}, "<= 3"},
	{nil, fraction, Set{{-endless, 3 - 1e-9}}, "< 3"},
	{nil, fraction, Set{{3 + 1e-9, endless}}, "> 3"},
	{[]string{"1..4"}, fraction, Set{{1 - 1e-9, 4 + 1e-9}}, "1-4"},
	{[]string{".5"}, fraction, Set{{0.5 - 1e-9, 0.5 + 1e-9}}, "0.5"},
	{[]string{"<4 and >2.5"}, fraction, Set{{2.5 + 1e-9, 4 - 1e-9}}, "> 2.5 and < 4"},
	{nil, fraction, Set{{1 << 40, 1<<40 + 1.0/4096}}, "1099511627776"},
}

func TestParseAndFormat(t *testing.T) {
	for _, c := range cells {
		for _, cell := range append(c.spellings, c.formatted) {
			got, err := Parse(cell, c.style)
			if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
				t.Errorf("%q: %v (-want +got):\n%s", cell, err, diff)
			}
		}
		if got := c.want.Format(c.style); got != c.formatted {
			t.Errorf("%v is written %q, want %q", c.want, got, c.formatted)
		}
	}
}

func TestExpressionsAreNotPatterns(t *testing.T) {
	for _, cell := range []string{"", "open", "x > 3", "1+2", "< limit", "1, x", "4-1, x", "max(1,100) > x", "> 1 and > 2", "1e3", "inf", "1 2", "3 > x"} {
		if _, err := Parse(cell, whole); !errors.Is(err, ErrNotPattern) {
			t.Errorf("%q: %v", cell, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for cell, says := range map[string]string{
		"4-1": "backwards", "-1 to -3": "backwards", "1.5": "fraction", "<= 2.5": "fraction",
		"> 3 and < 4": "no value", "1,500": "1500 or 1, 500", "99999999999999999": "limit",
	} {
		if _, err := Parse(cell, whole); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", cell, err, says)
		}
	}
}

func TestFractionsHaveATolerance(t *testing.T) {
	tenth := 0.1
	for cell, want := range map[string]bool{"0.3": true, "<= 0.3": true, "> 0.3": false, "< 0.3": false, "0.3+": true} {
		if set, _ := Parse(cell, fraction); set.Has(tenth*3) != want {
			t.Errorf("%q holds 0.1*3: got %v", cell, !want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cells {
		for _, cell := range append(c.spellings, c.formatted) {
			f.Add(cell, c.style.Fraction, c.style.Percentile)
		}
	}
	f.Fuzz(func(t *testing.T, cell string, fraction, percentile bool) {
		style := Style{fraction, percentile}
		set, err := Parse(cell, style)
		if err != nil {
			return
		}
		if diff := cmp.Diff(Union(set), set); diff != "" || len(set) == 0 {
			t.Fatalf("%q is %v, which is empty or out of order", cell, set)
		}
		if fraction || len(cell) > 15 { // digits finer than the tolerance, or at the limit, need not come back
			return
		}
		again, err := Parse(set.Format(style), style)
		if diff := cmp.Diff(set, again); diff != "" {
			t.Fatalf("%q written as %q: %v\n%s", cell, set.Format(style), err, diff)
		}
	})
}

package keys

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const side = 6 // random sets have their ends in 0 to side

func randomSet(r *rand.Rand) Set {
	a, b := r.IntN(side), r.IntN(side)
	switch r.IntN(7) {
	case 0:
		return All()
	case 1:
		return upTo(a)
	case 2:
		return from(a)
	case 3:
		return Union(Whole(a, a), Whole(b, b+r.IntN(2)))
	}
	return Whole(min(a, b), max(a, b))
}

func randomRows(r *rand.Rand, count, keys int) [][]Set {
	rows := make([][]Set, count)
	for i := range rows {
		for range keys {
			rows[i] = append(rows[i], randomSet(r))
		}
	}
	return rows
}

// points has a key in every stretch that random sets can make.
func points(keys int) [][]float64 {
	if keys == 0 {
		return [][]float64{nil}
	}
	var all [][]float64
	for _, point := range points(keys - 1) {
		for x := -1.0; x <= side+1; x++ {
			all = append(all, append(slices.Clone(point), x))
		}
	}
	return all
}

func holds(row []Set, point []float64) bool {
	for k, x := range point {
		if !slices.ContainsFunc(row[k], func(v Interval) bool { return v.Lo <= x && x < v.Hi }) {
			return false
		}
	}
	return true
}

func scan(rows [][]Set, point []float64) (found []int) {
	for r, row := range rows {
		if holds(row, point) {
			found = append(found, r)
		}
	}
	return found
}

func TestIndexMatchesAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		keys := r.IntN(4)
		rows := randomRows(r, r.IntN(60), keys)
		index := NewIndex(rows)
		for _, point := range points(keys) {
			want := append([]int{99}, scan(rows, point)...)
			if got := index.Match(point, []int{99}); !slices.Equal(want, got) {
				t.Fatalf("%v at %v (-want +got):\n%s", rows, point, cmp.Diff(want, got))
			}
		}
	}
}

func (f Finding) holds(point []float64) bool {
	var region []Set
	for _, v := range f.Region {
		region = append(region, Set{v})
	}
	return holds(region, point)
}

func TestProveMatchesBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		keys, mode := r.IntN(4), Mode(r.IntN(3))
		domains, rows := randomRows(r, 1, keys)[0], randomRows(r, r.IntN(7), keys) // at most 15 pairs
		if problem := checkProof(domains, rows, mode); problem != "" {
			t.Fatalf("domains %v, rows %v, mode %d: %s", domains, rows, mode, problem)
		}
	}
}

func checkProof(domains []Set, rows [][]Set, mode Mode) (problem string) {
	found, complete := Prove(domains, rows, mode)
	gaps := slices.DeleteFunc(slices.Clone(found), func(f Finding) bool { return f.Kind != Gap })
	want, chosen, witnessed := map[string]int{}, map[int]bool{}, map[int]bool{}
	for _, point := range points(len(domains)) {
		if !holds(domains, point) {
			continue
		}
		matched := scan(rows, point)
		for i, a := range matched {
			chosen[a] = chosen[a] || i == 0 || mode != First
			for _, b := range matched[i+1:] {
				if mode == One {
					want[fmt.Sprint(Overlap, []int{a, b})] = 1
				}
			}
		}
		// A full list of gaps may have dropped some, and shrunk since by joining others.
		if len(matched) == 0 && len(gaps) < mostFindings-2 && !slices.ContainsFunc(gaps, func(f Finding) bool { return f.holds(point) }) {
			return fmt.Sprint("missed the gap at ", point)
		}
		for i, f := range found {
			if f.Kind == Unreachable || !f.holds(point) {
				continue
			}
			witnessed[i] = true
			if f.Kind == Gap && len(matched) > 0 || f.Kind == Overlap && (!holds(rows[f.Rows[0]], point) || !holds(rows[f.Rows[1]], point)) {
				return fmt.Sprint(f, " is false at ", point)
			}
		}
	}
	for r := range rows {
		if !chosen[r] {
			want[fmt.Sprint(Unreachable, []int{r})] = 1
		}
	}
	got := map[string]int{}
	for i, f := range found {
		if f.Kind != Unreachable && !witnessed[i] || !complete {
			return fmt.Sprint(f, " has no example, or the proof is incomplete")
		}
		if f.Kind != Gap {
			got[fmt.Sprint(f.Kind, f.Rows)]++
		}
	}
	return cmp.Diff(want, got)
}

// table reads rows such as "1-3 | 60+".
func table(t *testing.T, lines ...string) (rows [][]Set) {
	t.Helper()
	for _, line := range lines {
		var row []Set
		for cell := range strings.SplitSeq(line, "|") {
			set, err := Parse(cell, whole)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, set)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestProve(t *testing.T) {
	const d66 = "11-16, 21-26, 31-36, 41-46, 51-56, 61-66"
	for name, c := range map[string]struct {
		domains string
		rows    []string
		mode    Mode
		want    []Finding
	}{
		"a d66 has no 17":    {d66, strings.Split(d66, ","), One, nil},
		"a gap bridges 17":   {d66, []string{"11-14", "24-66"}, One, []Finding{{Gap, []int{0}, []Interval{{15, 24}}}}},
		"a shared boundary":  {"*", []string{"<= 30", "30-55", "56+"}, One, []Finding{{Overlap, []int{0, 1}, []Interval{{30, 31}}}}},
		"no open end":        {"1+", []string{"1-3", "4-6"}, Every, []Finding{{Gap, []int{1}, []Interval{{7, endless}}}}},
		"off the die":        {"1-6", []string{"1-6", "7"}, One, []Finding{{Unreachable, []int{1}, []Interval{{7, 8}}}}},
		"hidden by two rows": {"1-6", []string{"1-3", "4-6", "3-4"}, First, []Finding{{Unreachable, []int{2}, []Interval{{3, 5}}}}},
		"a missing column":   {"1-3 | 0-1", []string{"1 | 0", "2 | 0", "3 | 0"}, One, []Finding{{Gap, []int{0}, []Interval{{1, 4}, {1, 2}}}}},
	} {
		got, complete := Prove(table(t, c.domains)[0], table(t, c.rows...), c.mode)
		if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" || !complete {
			t.Errorf("%s: complete %v (-want +got):\n%s", name, complete, diff)
		}
	}
}

const manyRows = 100_000

// large tables have no faults, and row i is the first to match key(i).
var large = map[string]struct {
	domains []Set
	mode    Mode
	row     func(i int) []Set
	key     func(i int) []float64
}{
	"list": {
		[]Set{Whole(0, manyRows-1)}, One,
		func(i int) []Set { return []Set{Whole(i, i)} },
		func(i int) []float64 { return []float64{float64(i)} },
	},
	"grid": {
		[]Set{Whole(0, manyRows/100-1), Whole(0, 99)}, One,
		func(i int) []Set { return []Set{Whole(i/100, i/100), Whole(i%100, i%100)} },
		func(i int) []float64 { return []float64{float64(i / 100), float64(i % 100)} },
	},
	"thresholds": {
		[]Set{upTo(manyRows - 1), All()}, First,
		func(i int) []Set { return []Set{upTo(i), All()} },
		func(i int) []float64 { return []float64{float64(i), 0} },
	},
}

func build(count int, row func(int) []Set) [][]Set {
	rows := make([][]Set, count)
	for i := range rows {
		rows[i] = row(i)
	}
	return rows
}

func TestLargeTables(t *testing.T) {
	for name, c := range large {
		rows := build(manyRows, c.row)
		if found, complete := Prove(c.domains, rows, c.mode); len(found) > 0 || !complete {
			t.Errorf("%s: found %v, complete %v", name, found, complete)
		}
		if got := NewIndex(rows).Match(c.key(99_990), nil); len(got) == 0 || got[0] != 99_990 {
			t.Errorf("%s: matched %v", name, got)
		}
	}
}

func TestFindingsAreCapped(t *testing.T) {
	rows := build(3000, func(i int) []Set { return []Set{Whole(i/2*2, i/2*2)} })
	found, _ := Prove([]Set{Whole(0, 2000)}, rows, One)
	counts := map[Kind]int{}
	for _, f := range found {
		counts[f.Kind]++
	}
	if diff := cmp.Diff(map[Kind]int{Gap: 20, Overlap: 20, Unreachable: 20}, counts); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestProveGivesUpWithoutFalseFindings(t *testing.T) {
	const count = 200
	rows := build(count, func(i int) []Set { return slices.Repeat([]Set{upTo(i)}, 8) })
	if found, complete := Prove(rows[count-1], rows, First); complete || len(found) > 0 {
		t.Errorf("found %v, complete %v", found, complete)
	}
}

func BenchmarkLargeTables(b *testing.B) {
	for name, c := range large {
		rows := build(manyRows, c.row)
		b.Run(name+"/prove", func(b *testing.B) {
			for b.Loop() {
				Prove(c.domains, rows, c.mode)
			}
		})
		b.Run(name+"/index", func(b *testing.B) {
			for b.Loop() {
				NewIndex(rows)
			}
		})
		b.Run(name+"/match", func(b *testing.B) {
			index, key, into := NewIndex(rows), c.key(99_990), make([]int, 0, 16)
			for b.Loop() {
				index.Match(key, into)
			}
		})
	}
}

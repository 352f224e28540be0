// Package keys handles the key cells of tables: it reads their patterns, finds the rows that match
// a key, and proves that a table has no gaps or overlaps.
//
// Every key is a float64, whether it stands for a whole number, a fraction, an enum's rank, a bool
// or an interned text. The whole number n takes up [n, n+1), so that 1-4 and 5-6 leave no gap.
package keys

import (
	"cmp"
	"math"
	"slices"
)

// Interval is the keys from Lo up to, but not including, Hi. Either end may be infinite.
type Interval struct{ Lo, Hi float64 }

// Set is a sorted list of disjoint intervals.
type Set []Interval

var endless = math.Inf(1)

// All is the set of every key.
func All() Set { return Set{{-endless, endless}} }

// Whole is the whole numbers from lo to hi inclusive; math.MinInt and math.MaxInt mean endless.
func Whole(lo, hi int) Set {
	if lo > hi {
		return nil
	}
	whole := Interval{float64(lo), float64(hi) + 1}
	if lo == math.MinInt {
		whole.Lo = -endless
	}
	if hi == math.MaxInt {
		whole.Hi = endless
	}
	return Set{whole}
}

// Union is the keys that are in any of the sets. Intervals that touch are joined.
func Union(sets ...Set) Set {
	all := slices.Concat(sets...)
	slices.SortFunc(all, compareIntervals)
	union := all[:0]
	for _, v := range all {
		switch last := len(union) - 1; {
		case v.empty():
		case last >= 0 && v.Lo <= union[last].Hi:
			union[last].Hi = max(union[last].Hi, v.Hi)
		default:
			union = append(union, v)
		}
	}
	return union
}

// Has reports whether x is in the set.
func (s Set) Has(x float64) bool {
	i := s.after(x)
	return i < len(s) && s[i].Lo <= x
}

// after is the index of the first interval that ends beyond x.
func (s Set) after(x float64) int {
	lo, hi := 0, len(s)
	for lo < hi {
		if mid := (lo + hi) / 2; s[mid].Hi > x {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}

// trim shrinks v until both its ends lie in the set. It reports false if v misses the set.
func (s Set) trim(v Interval) (Interval, bool) {
	first := s.after(v.Lo)
	if v.empty() || first == len(s) || s[first].Lo >= v.Hi {
		return Interval{}, false
	}
	last := s.after(v.Hi)
	if last == len(s) || s[last].Lo >= v.Hi {
		last--
	}
	return v.within(Interval{s[first].Lo, s[last].Hi}), true
}

func (v Interval) empty() bool { return v.Lo >= v.Hi }

func (v Interval) within(w Interval) Interval { return Interval{max(v.Lo, w.Lo), min(v.Hi, w.Hi)} }

func compareIntervals(a, b Interval) int {
	if a.Lo != b.Lo {
		return cmp.Compare(a.Lo, b.Lo)
	}
	return cmp.Compare(a.Hi, b.Hi)
}

// edge is where one of an owner's intervals starts or ends.
type edge struct {
	at     float64
	owner  int32
	starts bool
}

func (s Set) appendEdges(edges []edge, owner int) []edge {
	for _, v := range s {
		edges = append(edges, edge{v.Lo, int32(owner), true}, edge{v.Hi, int32(owner), false})
	}
	return edges
}

// sortEdges orders edges from low to high, with ends before the starts at the same place.
func sortEdges(edges []edge) {
	slices.SortFunc(edges, func(a, b edge) int {
		switch {
		case a.at < b.at:
			return -1
		case a.at > b.at:
			return 1
		case a.starts == b.starts:
			return int(a.owner - b.owner)
		case a.starts:
			return 1
		}
		return -1
	})
}

// crowding tells how the owners of sorted edges pile up: the most over any one key, and the sum
// over all the stretches between edges.
func crowding(edges []edge) (most, sum int) {
	open := 0
	for i, e := range edges {
		if i > 0 && e.at > edges[i-1].at {
			most, sum = max(most, open), sum+open
		}
		if e.starts {
			open++
		} else {
			open--
		}
	}
	return most, sum
}

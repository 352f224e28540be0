package keys

import (
	"math"
	"slices"
)

// Kind is a kind of fault in a table.
type Kind int

// The kinds.
const (
	Gap         Kind = iota // no row matches
	Overlap                 // two rows match
	Unreachable             // a row can never be chosen
)

// Finding is a fault in a table.
type Finding struct {
	Kind Kind
	// Rows holds an overlap's two rows in order, the unreachable row, or the row nearest to a gap.
	Rows []int
	// Region has an interval for each key; with one key it is the whole gap or overlap. Both ends of
	// a gap or overlap lie in the domain, but it may bridge the domain's holes, as 15-23 does on a
	// d66. For an unreachable row it is where the row starts, and nil if one of its sets is empty.
	Region []Interval
}

const mostFindings = 20

// addGap records a gap, joined to any that it continues.
func (p *prover) addGap(region []Interval) {
	if len(p.levels) > 1 { // one key has no more gaps than edges
		p.work -= 1 + len(p.gaps)/8
	}
	for i, gap := range p.gaps {
		if key, ok := p.continues(gap, region); ok {
			gap[key] = Interval{min(gap[key].Lo, region[key].Lo), max(gap[key].Hi, region[key].Hi)}
			if slices.ContainsFunc(p.gaps, func(other []Interval) bool { _, ok := p.continues(other, gap); return ok }) {
				p.gaps = slices.Delete(p.gaps, i, i+1)
				p.addGap(gap)
			}
			return
		}
	}
	if len(p.gaps) < mostFindings {
		p.gaps = append(p.gaps, slices.Clone(region))
	}
}

// continues reports whether two regions differ in one key only, with nothing between them.
func (p *prover) continues(a, b []Interval) (key int, ok bool) {
	for k := range a {
		if a[k] == b[k] {
			continue
		}
		if ok {
			return 0, false
		}
		key, ok = k, true
	}
	if !ok {
		return 0, false
	}
	_, apart := p.domains[key].trim(Interval{min(a[key].Hi, b[key].Hi), max(a[key].Lo, b[key].Lo)})
	return key, !apart
}

// addOverlap records that rows a and b both match at the low corner of p.here.
func (p *prover) addOverlap(a, b int) {
	if slices.ContainsFunc(p.overlaps, func(f Finding) bool { return f.Rows[0] == a && f.Rows[1] == b }) {
		return
	}
	region := make([]Interval, len(p.here))
	for k, v := range p.here {
		x, y := p.rows[a][k], p.rows[b][k]
		region[k] = x[x.after(v.Lo)].within(y[y.after(v.Lo)])
	}
	p.overlaps = append(p.overlaps, Finding{Overlap, []int{a, b}, region})
}

func (p *prover) unreachable(rows [][]Set, complete bool) (found []Finding) {
	for r, row := range p.rows {
		switch {
		case len(found) == mostFindings:
			return found
		case row == nil:
			found = append(found, Finding{Unreachable, []int{r}, start(rows[r])})
		case p.mode == First && complete && !p.wins[r]:
			found = append(found, Finding{Unreachable, []int{r}, start(row)})
		}
	}
	return found
}

// start is the first interval of each of a row's sets.
func start(row []Set) (region []Interval) {
	for _, set := range row {
		if len(set) == 0 {
			return nil
		}
		region = append(region, set[0])
	}
	return region
}

// nearest finds the earliest row that misses the region on the fewest keys, by the least distance.
func nearest(rows [][]Set, region []Interval) []int {
	if len(rows) == 0 {
		return nil
	}
	best, fewest, least := 0, math.MaxInt, endless
	for r, row := range rows {
		missed, distance := 0, 0.0
		for k, set := range row {
			if _, meets := set.trim(region[k]); !meets {
				missed, distance = missed+1, distance+set.distance(region[k])
			}
		}
		if missed < fewest || missed == fewest && distance < least {
			best, fewest, least = r, missed, distance
		}
	}
	return []int{best}
}

// distance is how far the set is from an interval that it misses.
func (s Set) distance(v Interval) float64 {
	distance, i := endless, s.after(v.Lo)
	if i > 0 {
		distance = v.Lo - s[i-1].Hi
	}
	if i < len(s) {
		distance = min(distance, s[i].Lo-v.Hi)
	}
	return distance
}

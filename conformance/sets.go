package conformance

import (
	"math"

	"travel/dsl/keys"
)

// intersect is the keys that are in both sets.
func intersect(a, b keys.Set) (both keys.Set) {
	for len(a) > 0 && len(b) > 0 {
		if span := (keys.Interval{Lo: max(a[0].Lo, b[0].Lo), Hi: min(a[0].Hi, b[0].Hi)}); span.Lo < span.Hi {
			both = append(both, span)
		}
		if a[0].Hi < b[0].Hi {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}

// without is the keys of a that are not in b.
func without(a, b keys.Set) keys.Set {
	rest, from := keys.Set{}, math.Inf(-1)
	for _, span := range b {
		rest, from = append(rest, keys.Interval{Lo: from, Hi: span.Lo}), span.Hi
	}
	return intersect(a, append(rest, keys.Interval{Lo: from, Hi: math.Inf(1)}))
}

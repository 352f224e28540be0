package keys

import (
	"math"
	"strconv"
	"strings"
)

// Format writes the set as a cell that Parse reads back, or as "nothing" if it is empty.
func (s Set) Format(style Style) string {
	if len(s) == 0 {
		return "nothing"
	}
	parts := make([]string, len(s))
	for i, v := range s {
		parts[i] = style.pattern(v).String()
	}
	return strings.Join(parts, ", ")
}

// pattern undoes start and end.
func (s Style) pattern(v Interval) (p pattern) {
	if !math.IsInf(v.Lo, 0) {
		numeral, beyond := s.numberAt(v.Lo)
		p.lo = bound{numeral, beyond}
	}
	if !s.Fraction {
		v.Hi--
	}
	if !math.IsInf(v.Hi, 0) {
		numeral, beyond := s.numberAt(v.Hi)
		p.hi = bound{numeral, s.Fraction && !beyond}
	}
	return p
}

// numberAt finds the shortest number that x is the start or the end of, and tells whether x is its end.
func (s Style) numberAt(x float64) (numeral string, beyond bool) {
	if s.Fraction {
		for decimals := range 17 {
			for _, near := range [...]float64{x + tolerance, x - tolerance} {
				n, _ := strconv.ParseFloat(strconv.FormatFloat(near, 'f', decimals, 64), 64)
				if n == x || s.start(n) == x || s.end(n) == x {
					return formatNumber(n), x > n
				}
			}
		}
	}
	return formatNumber(x), false
}

func formatNumber(x float64) string {
	if x == 0 {
		return "0" // never -0
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func (p pattern) String() string {
	lo, hi := ">= "+p.lo.numeral, "<= "+p.hi.numeral
	if p.lo.excluded {
		lo = "> " + p.lo.numeral
	}
	if p.hi.excluded {
		hi = "< " + p.hi.numeral
	}
	switch {
	case p == pattern{}:
		return "*"
	case p.lo.numeral == "":
		return hi
	case p.hi.numeral == "" && p.lo.excluded:
		return lo
	case p.hi.numeral == "":
		return p.lo.numeral + "+"
	case p.lo.excluded || p.hi.excluded:
		return lo + " and " + hi
	case p.lo == p.hi:
		return p.lo.numeral
	case p.lo.numeral[0] == '-':
		return p.lo.numeral + " to " + p.hi.numeral
	}
	return p.lo.numeral + "-" + p.hi.numeral
}

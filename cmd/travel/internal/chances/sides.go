package chances

// Several results side by side.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"travel/cmd/travel/internal/console"
	"travel/dsl/source"
	"travel/interpreter/odds"
)

// figure is one outcome or measure across the sides.
type figure struct {
	Title string
	Cells []cell // by side
}

// cell is a side's value, and how it differs from the first side's.
type cell struct {
	Value          string
	Change, Margin string // empty if the first side has no such figure
	Clear          bool
}

// style is how a figure is written: its value, and the decimal places of a difference from its size and margin.
type style struct {
	mean   func(*odds.Measure) string
	places func(by, margin float64) int
}

func withMargins() style {
	return style{mean, func(_, margin float64) int { return max(1, places(margin)) }}
}

// briefly has two places, or more where those would show a difference as 0.
func briefly() style {
	return style{func(m *odds.Measure) string { return fmt.Sprintf("%.2f", m.Mean) }, func(by, _ float64) int { return max(2, places(3*math.Abs(by))) }}
}

func (c cell) String() string {
	if c.Clear {
		return c.Value + " (" + c.Change + ")"
	}
	return c.Value
}

// figures lists every outcome, and then every measure, that any side has.
func figures(sides []odds.Side, s style) (outcomes, measures []figure) {
	var doneOutcomes, doneMeasures []string
	for _, side := range sides {
		for _, o := range side.Outcomes {
			if !slices.Contains(doneOutcomes, o.Name) {
				doneOutcomes, outcomes = append(doneOutcomes, o.Name), append(outcomes, outcomeFigure(sides, o.Name, s))
			}
		}
		for _, m := range side.Measures {
			if !slices.Contains(doneMeasures, m.Name) {
				doneMeasures, measures = append(doneMeasures, m.Name), append(measures, measureFigure(sides, m, s))
			}
		}
	}
	return outcomes, withoutEchoes(measures)
}

func outcomeTitle(name string) string { return source.Capital(source.Spoken(name)) }

func outcomeFigure(sides []odds.Side, name string, s style) figure {
	f := figure{Title: outcomeTitle(name)}
	for _, side := range sides {
		d, _ := side.OutcomeDifferences.Find(name)
		f.Cells = append(f.Cells, s.changed(percent(side.Outcomes.Chance(name)), d, 100))
	}
	return f
}

func (s style) changed(value string, d odds.Difference, scale float64) cell {
	if d.Name == "" {
		return cell{Value: value}
	}
	digits := s.places(scale*d.By, scale*d.Margin)
	return cell{value, fmt.Sprintf("%+.*f", digits, scale*d.By), fmt.Sprintf("%.*f", digits, scale*d.Margin), d.Clear}
}

func measureFigure(sides []odds.Side, of *odds.Measure, s style) figure {
	f := figure{Title: of.Title}
	for _, side := range sides {
		c := cell{Value: "–"}
		if m := side.Measures.Find(of.Name); m != nil {
			d, _ := side.MeasureDifferences.Find(of.Name)
			c = s.changed(s.mean(m), d, 1)
		}
		f.Cells = append(f.Cells, c)
	}
	return f
}

// ChoiceRows lays out what odds.Choices gives: a row of headings, and then a row for each answer.
// A difference from the default that is more than noise follows its figure, in brackets.
func ChoiceRows(choices []odds.Side) [][]string {
	outcomes, measures := figures(choices, briefly())
	rows := [][]string{{"Answer"}}
	for i, choice := range choices {
		name := cmp.Or(source.Spoken(choice.Name), "as it stands")
		if i == 0 && len(choices) > 1 {
			name += " (default)"
		}
		rows = append(rows, []string{name})
	}
	for _, f := range slices.Concat(outcomes, measures) {
		rows[0] = append(rows[0], f.Title)
		for i, c := range f.Cells {
			rows[i+1] = append(rows[i+1], c.String())
		}
	}
	return rows
}

// withoutEchoes leaves out the count of turns, which comes first, where another measure says just the same.
func withoutEchoes(measures []figure) []figure {
	if len(measures) > 1 && slices.ContainsFunc(measures[1:], func(f figure) bool { return slices.Equal(f.Cells, measures[0].Cells) }) && measures[0].Title == "Turns" {
		return measures[1:]
	}
	return measures
}

// ChoiceNote says what the figures of ChoiceRows rest on.
func ChoiceNote(choices []odds.Side) string {
	note := "Means at the journey's end, over " + journeys(choices[0].Runs) + " played on by the defaults."
	if len(choices) > 1 {
		note += "\nA bracket is a difference from the default that is more than noise."
	}
	if len(choices) == odds.MostAnswers {
		note += fmt.Sprintf("\nOnly the first %d answers are tried.", odds.MostAnswers)
	}
	return note
}

// PrintChoices shows what odds.Choices gives.
func PrintChoices(out *console.Stream, choices []odds.Side) {
	printTable(out, ChoiceRows(choices))
	out.Styled(console.Dim, "%s\n", ChoiceNote(choices))
}

// printTable lines up rows under their headings.
func printTable(out *console.Stream, rows [][]string) {
	lines := console.Columns(rows)
	out.Styled(console.Bold, "  %s\n", lines[0])
	for _, line := range lines[1:] {
		out.Printf("  %s\n", line)
	}
}

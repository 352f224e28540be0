package conformance

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"travel/dsl"
	"travel/dsl/source"
)

const trail = `format = 1
unit = "mi"
[options]
heavy = false
[character]
tired = false
[leg]
seen = false
[state]
food = { default = 3, min = 0 }
[tables.events]
dice = "d6"
gives = ["miles: int", "effect: action"]
rows = '''
| d6  | Miles          | Effect    |
|-----|----------------|-----------|
| 1-3 | heavy ? 4 : 10 | food -= 1 |
| 4-6 | 20             |           |
'''
[menus.camp]
budget = 2
items.rest = { limit = 1, do = "party[0].tired = false" }
items.hunt = { allow = "food < 3", barred = "The packs are full.", do = "food += bought" }
[[procedures.turn.steps]]
roll = "event"
on = "events"
do = ["leg.seen = true", "travelled += event.miles", "event.effect", "party[0].tired = true"]
say = "You walk {event.miles} miles."
[[procedures.turn.steps]]
spend = "camp"
[[procedures.turn.steps]]
when = "food == 0"
say = "Hunger."
[procedures.eat]
takes = ["meals: int"]
offered = true
steps = [{ number = "extra", min = 0, max = 2, do = "food -= meals + extra" }]
[[endings]]
outcome = "starved"
when = "food == 0"
resumable = true
[formulas]
hungry = "food < 3"
each_mile = "food / travelled"
"more(n: int)" = "food + n"
[example]
party = [{ name = "Ann" }]
routes.way = [{ length = "10 mi" }, { length = "30 mi" }]
`

// runText runs a fixture, whose first line is line 1, against a ruleset's text.
func runText(t *testing.T, ruleset, fixture string, mutate bool) *Report {
	t.Helper()
	rules, err := dsl.Parse("rules.toml", ruleset)
	if err != nil {
		t.Fatal(err)
	}
	report, err := Tester{Rules: rules, Mutate: mutate}.RunFiles(t.Context(), &source.File{Name: "f.toml", Text: fixture})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func complaints(r *Report) string {
	var out strings.Builder
	for _, d := range r.Mistakes {
		fmt.Fprintf(&out, "%d: %s; %s\n", d.Pos.Line(), d.Message, d.Fix)
	}
	for _, f := range r.Failures {
		fmt.Fprintf(&out, "%d: %s\n%s", f.Pos.Line(), f.Message, f.Diff())
	}
	return out.String()
}

func TestCases(t *testing.T) {
	const scenario, lookup = "[[scenarios]]\n", "[[lookups]]\ntable = 'events'\n"
	const day = scenario + "answers = { event = 1 }\n"
	for _, test := range []struct{ name, fixture, want string }{
		{"state, characters and legs", day + "expect = { food = 2, Ann.tired = true, legs.1.seen = true, leg.seen = false, leg.number = 2, turn = 1 }", ""},
		{"a wrong value", day + "expect = { food = 3, travelled = 10, Ann.tired = false }", "3: not as expected (-want +got)\n- food: 3\n+ food: 2\n- Ann.tired: false\n+ Ann.tired: true\n"},
		{"a formula", day + "expect = { hungry = true, each_mile = 0.2 }", ""},
		{"a wrong formula", day + "expect.hungry = false", "- hungry: false\n+ hungry: true\n"},
		{"a formula that stops play", scenario + "turns = 0\nexpect.each_mile = 1", "divides by zero"},
		{"a misspelt formula", day + "expect.hungy = true", `did you mean the formula "hungry"?`},
		{"a formula with parameters", day + "expect.more = 1", "3: more is a formula"},
		{"setting a formula", day + "set.hungry = true\nexpect.food = 2", "3: hungry is a formula"},
		{"an unused answer", scenario + "expect.food = 2\nanswers.event = [\n1,\n2]", `5: the answer "2" was never used: event was asked 1 time`},
		{"a missing roll", scenario + "expect.food = 2", "1: no answer is left for the roll event"},
		{"an illegal answer", scenario + "expect.food = 2\nanswers.event = 7", `3: the answer "7" to event was refused`},
		{"nothing expected", day + "expect = {}\nsaid = []", "1: this case expects nothing"},
		{"no words", day + "said = ''", "3: there are no words"},
		{"offers", day + "offered.camp = ['Hunt', 'rest']", ""},
		{"a barred item is not offered", scenario + "answers.event = 4\noffered.camp = ['hunt', 'rest']", "- offered camp: hunt, rest\n+ offered camp: rest"},
		{"an offer that never comes", day + "offered.extra = '0-2'", "3: extra was never asked"},
		{"a refusal that never comes", day + "refused.extra = 3", "3: extra was never asked"},
		{"a range", scenario + "procedure = 'eat'\nwith = 1\noffered.extra = '0 to 3'", "- offered extra: 0-3\n+ offered extra: 0-2"},
		{"refusals", scenario + "answers.event = 4\nrefused.camp = ['hunt => packs are full', 'rest 2']", ""},
		{"an accepted answer", day + "refused.camp = 'hunt 2'", "+ camp \"hunt 2\": accepted"},
		{"another reason", day + "refused.camp = 'hunt 3 => full'", "only 2 to spend"},
		{"not asked", day + "not_asked = 'camp'", "3: camp was asked"},
		{"said", day + "said = 'walk 11'", `- said: "walk 11"`},
		{"not said", day + "not_said = 'walk 10'", `+ said: "You walk 10 miles."`},
		{"an outcome", scenario + "turns = 5\nusual.event = 4\noutcome = 'arrived'\nexpect.turn = 2", ""},
		{"another outcome", day + "outcome = 'starved'", "+ outcome: unfinished"},
		{"going on", day + "state.food = 1\noutcome = 'starved'\n[[scenarios.then]]\nset.food = 2\nanswers.event = 4\nexpect.travelled = 30", ""},
		{"past the end", scenario + "turns = 2\nusual.event = 4\n[[scenarios.then]]\nexpect.food = 3", "4: no more turns can be played"},
		{"a fault", scenario + "procedure = 'eat'\nwith = 4\nexpect.food = 0", "1: the rules stopped: rules.toml:37"},
		{"an expected fault", scenario + "procedure = 'eat'\nwith = 4\nfault = 'food cannot be -1'", ""},
		{"a fault that does not come", scenario + "procedure = 'eat'\nwith = 3\nfault = 'food'", "+ fault: none"},
		{"rows do not leak", scenario + "procedure = 'eat'\nwith = 1\ncases = '''\nset food | answer extra | expect food\n9 | 2 | 6\n| | | 2 |\n'''", ""},
		{"a row's line", scenario + "cases = '''\nanswer event | expect food\n1 | 2\n4 | 2\n'''", "5: not as expected"},
		{"a heading twice", scenario + "cases = '''\nanswer event | expect food | expect food\n1 | 9 | 2\n'''", "3: this is stated twice"},
		{"a name twice", day + "expect = { food = 9, Food = 2 }", "3: this is stated twice"},
		{"an offer at a roll", day + "offered.event = []", "3: event is a roll"},
		{"a wrong heading", scenario + "cases = '''\nevent | expect food\n1 | 2\n'''", `3: a column of cases cannot be headed "event"`},
		{"an unknown name", day + "expect.fod = 2", `3: these rules have no state variable or option called "fod"; did you mean "food"?`},
		{"a field with no owner", day + "expect.tired = true", "say whose it is, as in Ann.tired"},
		{"an unknown option", day + "expect.food = 2\noptions.zebra = true", `4: rules has no "zebra"`},
		{"an unknown question", scenario + "expect.food = 2\nanswers.evnt = 1", `did you mean "event"?`},
		{"a wrong type", day + "expect.food = 'many'", `3: "many" is not a number`},
		{"one lookup", lookup + "keys = 2\noptions.heavy = true\ngives = { miles = 4, effect = 'food -= 1' }", ""},
		{"every key of a range", lookup + "cases = '''\nd6 | miles\n1-4 | 10\n'''", "5: not as expected (-want +got)\n- miles: 10\n+ miles: 20"},
		{"a row where none should be", lookup + "keys = 6\ngives = '(no row)'", "+ row: the one at rules.toml:18"},
		{"no row where one should be", lookup + "keys = 7\ngives.miles = 20", "no row for roll 7"},
		{"a lookup with no result", lookup + "keys = 1", "1: this case expects nothing"},
		{"a row with no result", lookup + "cases = '''\n| roll | miles |\n| 1 | |\n'''", "5: this case expects nothing"},
		{"a missing key", lookup + "cases = '''\n| miles |\n| 1 |\n'''", "no column for the key roll"},
		{"no cases", "lookups = []", "this fixture has no case"},
	} {
		t.Run(test.name, func(t *testing.T) {
			report := runText(t, trail, test.fixture, false)
			if got := complaints(report); !strings.Contains(got, test.want) || report.OK() != (test.want == "") || report.Passed+report.Failed == 0 {
				t.Errorf("want %q, got:\n%s", test.want, got)
			}
		})
	}
}

func TestATableThatTakesACharacterAndRollsInAnAction(t *testing.T) {
	const rules = `character.hurt = 0
tables.t = { dice = "d2", takes = "hero: character", gives = ["what: text", "effect: action"], rows = "d2|What|Effect\n1|{hero} falls.|hero.hurt += d4\n2|Fine.|" }
procedures.turn.steps = [{ roll = "r", on = "t(first(party))", do = "r.effect" }]`
	report := runText(t, rules, `lookups = [{ table = "t", cases = """
| d2 | hero      | what             | effect          |
| 1  | Traveller | Traveller falls. | hero.hurt += d4 |
| 2  | Traveller | Fine.            | "" |""" }]
scenarios = [{ answers = { r = 1, hurt = 3 }, expect = { Traveller.hurt = 3 } }]`, true)
	if !report.OK() || report.Passed != 3 {
		t.Errorf("%d passed:\n%s", report.Passed, complaints(report))
	}
}

func TestAFailureShowsWhatLedThere(t *testing.T) {
	report := runText(t, trail, "[[scenarios]]\nanswers = { event = 2, camp = 'hunt 2' }\nexpect.food = 0", false)
	want := []string{
		"rules.toml:24  turn: event", "    event: 2", "    legs.1.seen = true", "    travelled = 10",
		"rules.toml:17  events", "    food = 2", "    Ann.tired = true", `    "You walk 10 miles."`,
		"rules.toml:29  turn: camp", "    camp: hunt 2", "rules.toml:23  camp: hunt", "    food = 4",
	}
	if diff := cmp.Diff(want, report.Failures[0].Steps); diff != "" {
		t.Error(diff)
	}
}

func whats(findings []Finding) []string {
	return each(findings, func(f Finding) string { return fmt.Sprint(f.Pos.Line(), ": ", f.What) })
}

func TestACellThatIsReadButNotAssertedOnIsUnchecked(t *testing.T) {
	c := runText(t, trail, "[[scenarios]]\nanswers = { event = 1, camp = 'hunt' }\nexpect.food = 3", false).Rulesets[0]
	want := []string{
		"4: no case reads the option heavy at true",
		"17: no case checks the miles in row 1-3 of the table events",
		`18: no case checks the row "4-6" of the table events`,
		"22: no scenario buys rest from the menu camp",
		"31: no scenario plays step 3 of turn",
		"37: no scenario plays step 1 of eat: extra",
	}
	if diff := cmp.Diff(want, whats(c.Unchecked)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]Tally{{1, 2}, {1, 4}, {2, 4}, {1, 2}, {1, 2}}, []Tally{c.Rows, c.Cells, c.Steps, c.Items, c.Settings}); diff != "" {
		t.Error(diff)
	}
}

func TestAFailingCaseChecksNothing(t *testing.T) {
	c := runText(t, trail, "[[scenarios]]\nanswers.event = 1\nexpect.food = 0", false).Rulesets[0]
	if n := c.Cells.Checked + c.Steps.Checked + c.Settings.Checked; n != 0 {
		t.Errorf("%d parts count as checked", n)
	}
}

func TestAFaultIsNotNoticing(t *testing.T) {
	const rules = "format = 1\n[state]\nn = { default = 0, max = 5 }\n[tables.t]\ndice = 'd2'\ngives = 'int'\nrows = '''\nd2 | n\n* | 5\n'''\n" +
		"[[procedures.turn.steps]]\ndo = 'n = t(1)'\nsay = 'Done'\n[[endings]]\noutcome = 'over'\nwhen = 'n > 0'"
	c := runText(t, rules, "[[scenarios]]\nsaid = 'Done'", true).Rulesets[0]
	want := []string{`9: t, row *: "5" became "6" (play stops, but no expectation fails)`}
	if diff := cmp.Diff(want, whats(c.Mutants.Survivors)); diff != "" || c.Cells.Checked != 0 {
		t.Error(c.Cells, diff)
	}
}

// tableAndCases makes a ruleset of one table and a fixture for it, from rows with ; between them.
func tableAndCases(declaration, rows, cases string) (ruleset, fixture string) {
	lines := func(s string) string { return "'''\n" + strings.ReplaceAll(s, ";", "\n") + "\n'''\n" }
	return "format = 1\nenums.size = ['s', 'm', 'l']\n[tables.t]\n" + declaration + "\nrows = " + lines(rows),
		"[[lookups]]\ntable = 't'\ncases = " + lines(cases)
}

func TestSurvivors(t *testing.T) {
	const byInt = "by = ['k: int']\ngives = 'int'"
	for _, test := range []struct {
		name, declaration, rows, cases string
		want                           []string
	}{
		{"one side of a boundary", byInt, "k|r; <= 3|1; 4+|2", "k|r; 3|1; 5|2", []string{`"4+" became "5+" and "<= 3" became "<= 4"`}},
		{"both sides", byInt, "k|r; <= 3|1; 4+|2", "k|r; 3|1; 4|2", nil},
		{"the same results", byInt, "k|r; <= 3|1; 4+|1", "k|r; 0|1; 9|1", nil},
		{"a number in an expression", byInt, "k|r; *|max(k, 2)", "k|r; 5|5", []string{`"max(k, 2)" became "max(k, 3)"`, `"max(k, 2)" became "max(k, 1)"`}},
		{"a grid's heading", "by = ['size', 'k: int']\nacross = 'k'\ngives = 'int'", "size|<= 1|2+; *|1|2", "size|k|result; s|0|1; s|2|2", []string{`"<= 1" became "<= 0" and "2+" became "1+"`}},
		{"a word", "by = ['size']\ngives = 'bool'", "size|r; s, m|yes; l|no", "size|r; s|yes; l|no", []string{`"s, m" became "s" and "l" became "m, l"`}},
		{"yes and no", "by = ['k: bool']\ngives = 'int'", "k|r; no|1; yes|2", "k|r; yes|2", []string{`"no" was dropped and "yes" became "*"`, `"1" became "2"`}},
		{"d66", "dice = 'd66'\ngives = 'size'", "d|r; 11-26|s; 31-66|l", "d|r; 26|s; 32|l", []string{`"31-66" became "32-66" and "11-26" became "11-26, 31"`}},
		{"fractions", "by = ['k: fraction']\ngives = 'int'", "k|r; < 0.5|1; 0.5+|2", "k|r; < 0.5|1; 0.5+|2", nil},
		{"a fraction's boundary", "by = ['k: fraction']\ngives = 'int'", "k|r; < 0.5|1; 0.5+|2", "k|r; 0|1; 0.5|2", []string{`"< 0.5" became "< 0.49" and "0.5+" became "0.49+"`}},
		{"first, with a shadowed end", byInt + "\nmatch = 'first'", "k|r; <= 3|1; 2-6|2; *|3", "k|r; 3|1; 4-6|2; 7|3", nil},
		{"first, with an open end", byInt + "\nmatch = 'first'", "k|r; <= 3|1; *|3", "k|r; 3|1; 9|3", []string{`"<= 3" became "<= 4"`}},
		{"all", byInt + "\nmatch = 'all'", "k|r; *|1; 5+|2", "k|r; 3|1; 5|1, 2", []string{`"5+" became "4+"`}},
		{"conditions", byInt, "k|r; k * k < 9|1; k * k >= 9|2", "k|r; 0|1; 3|2", []string{
			`"k * k < 9" became "k * k < 8" and "k * k >= 9" became "k * k >= 8"`, `"k * k >= 9" became "k * k >= 8" and "k * k < 9" became "k * k < 8"`}},
		{"text keys", "by = ['k: text']\ngives = 'list of size'", "k|r; a|s, m; b|", "k|r; a|s, m; b|none", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			ruleset, fixture := tableAndCases(test.declaration, test.rows, test.cases)
			report := runText(t, ruleset, fixture, true)
			if report.Failed > 0 {
				t.Fatal(complaints(report))
			}
			var got []string
			mutants := report.Rulesets[0].Mutants
			for _, survivor := range mutants.Survivors {
				_, change, _ := strings.Cut(survivor.What, ": ")
				got = append(got, change)
			}
			if diff := cmp.Diff(test.want, got); diff != "" || mutants.Broken > 0 || report.OK() != (got == nil) {
				t.Error(mutants.Broken, "broken;", diff)
			}
		})
	}
}

// Cases that state every value of a table leave no survivor, and leaving any one value at a boundary out leaves one.
func TestRandomRollTables(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 30 {
		rows, results := "d|r", []int{}
		for len(results) < 12 {
			n, result := min(1+random.IntN(4), 12-len(results)), random.IntN(3)
			rows += fmt.Sprintf(";%d-%d|%d", len(results)+1, len(results)+n, result)
			for range n {
				results = append(results, result)
			}
		}
		omitted := 1 + random.IntN(10)
		for _, omit := range []bool{false, true} {
			cases := "d|r"
			for i, result := range results {
				if !omit || i != omitted {
					cases += fmt.Sprintf(";%d|%d", i+1, result)
				}
			}
			if omit && results[omitted] == results[omitted-1] && results[omitted] == results[omitted+1] {
				continue
			}
			ruleset, fixture := tableAndCases("dice = 'd12'\ngives = 'int'", rows, cases)
			if report := runText(t, ruleset, fixture, true); report.Failed > 0 || report.OK() == omit {
				t.Errorf("rows %s, cases %s: survivors %q", rows, cases, whats(report.Rulesets[0].Mutants.Survivors))
			}
		}
	}
}

func TestTheExamplesInTheDocsPass(t *testing.T) {
	page, err := os.ReadFile("../docs/fixtures.md")
	if err != nil {
		t.Fatal(err)
	}
	var files []*source.File
	for _, block := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		files = append(files, &source.File{Name: "example.toml", Text: block[1]})
	}
	if report, err := (Tester{}).RunFiles(t.Context(), files...); err != nil || !report.OK() || report.Passed == 0 {
		t.Error(err, complaints(report))
	}
}

func TestARunCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tester := Tester{Mutate: true, Progress: func(string, int, int) { cancel() }}
	if _, err := tester.Run(ctx, "faranthal"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Whatever line of a fixture is lost or is of the wrong kind, the result is a report.
func TestDamagedFixturesGiveReports(t *testing.T) {
	lines := strings.Split(`party = [{ name = "Ann" }]
routes.a = [{ length = "9 mi" }]
route = "a"
set.food = 2
usual.event = 1
[[lookups]]
table = "events"
keys = [1]
gives = { miles = 10 }
across = "roll"
cases = "roll | miles\n1 | 10"
[[scenarios]]
procedure = "eat"
with = [1]
answers.extra = [0]
offered.extra = "0-2"
refused.extra = [3]
expect = { food = 1, legs.1.seen = false }
cases = "name | said\nx | Extra"
[[scenarios.then]]
turns = 1
outcome = "arrived"
fault = "x"`, "\n")
	for i, line := range lines {
		name, _, _ := strings.Cut(line, " = ")
		for _, value := range []string{"", "7", "-1.5", "''", "'|'", "'x'", "[]", "[[1]]", "[{}]", "{}", "{ a = { b = { c = { d = 1 } } } }", "true", "oops"} {
			damaged := append([]string(nil), lines...)
			if damaged[i] = name + " = " + value; value == "" {
				damaged[i] = ""
			}
			if report := runText(t, trail, strings.Join(damaged, "\n"), false); report.Passed+report.Failed == 0 || report.Failed > 0 && complaints(report) == "" {
				t.Errorf("%s: nothing is reported", damaged[i])
			}
		}
	}
}

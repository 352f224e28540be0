package chances

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"travel/interpreter/odds"
)

func TestPercentKeepsTheUncertainApartFromTheSure(t *testing.T) {
	for chance, want := range map[float64]string{0: "0%", 1e-12: "<0.01%", 0.004: "0.40%", 0.5: "50.0%", 0.995: "99.50%", 0.999999: ">99.99%", 1: "100%"} {
		if got := percent(chance); got != want {
			t.Errorf("%v is %s, want %s", chance, got, want)
		}
	}
}

func TestBarsAreLabelledWithJustWhatTheyHold(t *testing.T) {
	even := func(values ...float64) (d odds.Distribution) {
		for _, value := range values {
			d = append(d, odds.Bar{Value: value, Chance: 1 / float64(len(values))})
		}
		return d
	}
	for _, c := range []struct {
		d    odds.Distribution
		want []string
	}{
		{even(7), []string{"7: 100%"}},
		{even(3, 9), []string{"3: 50.0%", "9: 50.0%"}},
		{even(-1, -0.5, 0.5, 1), []string{"-1: 25.0%", "-0.5: 25.0%", "0: 0%", "0.5: 25.0%", "1: 25.0%"}},
		{even(1, 2, 3, 4, 5, 6, 7), []string{"1 to 2: 28.6%", "3 to 4: 28.6%", "5 to 6: 28.6%", "7: 14.3%"}},
		{even(13, 24, 28, 41), []string{"13 to 19: 25.0%", "20 to 29: 50.0%", "30 to 39: 0%", "40 to 41: 25.0%"}},
		{odds.Distribution{{Value: 0, Chance: 0.5}, {Value: 1, Chance: 0.495}, {Value: 900, Chance: 0.005}}, []string{"0: 50.0%", "1 or more: 50.0%"}},
	} {
		var got []string
		for _, b := range bins(c.d, 5) {
			got = append(got, b.label+": "+percent(b.chance))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Error(diff)
		}
	}
}

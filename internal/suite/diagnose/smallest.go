package diagnose

import (
	"context"
	"slices"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
)

// longestKept bounds the smallest failing request, as a report holds it whole.
const longestKept = 4 << 20

func (in *investigation) timeLeft() time.Duration {
	deadline, _ := in.ctx.Deadline()
	return time.Until(deadline)
}

// studyRepeatable looks into a cause whose smallest case fails by itself.
func (in *investigation) studyRepeatable(c *cause, again repetition) {
	first := again.trial
	if first.Request == nil || in.Lifetime() == Unbounded && in.spoiledForGood(c) {
		return
	}
	for range 2 {
		switch t := in.ask(nil, first); {
		case in.inconclusive(t.Err):
			return
		case t.Agrees():
			c.blameChance("the failing request of " + c.failures[0].Name + " is answered rightly at some times and wrongly at others")
			return
		case t.Got.Bytes != first.Got.Bytes || t.Got.Hash != first.Got.Hash:
			c.blameChance("the failing request of " + c.failures[0].Name + " gets another wrong answer each time")
			return
		}
	}

	client := in.Open()
	defer client.Close(in.ctx)
	shrunk, reproduces := in.shrink(client, c, first)
	if !reproduces && in.Lifetime() == PerClient {
		// The tries were all put to one process, where an earlier one must have spoiled a later.
		shrunk, reproduces = in.shrink(restarting{client}, c, first)
	}
	if !reproduces {
		return
	}
	smallest := shrunk.Trial
	f := in.examineTrial(smallest, c.failures[0])
	c.trial, c.outline = smallest, in.outline(smallest.Request, 600)
	if text := jsontree.ASCII(f.exchange.Request); len(text) <= longestKept {
		c.request = string(text)
	}
	c.adopt(f, shrunk.Finished || len(shrunk.Limits) > 0)

	in.localize(c)

	if limit, found := findThreshold(shrunk); found {
		c.dependsOn, c.finding = result.OnSize, limit.describe(in.rightWhenLonger(smallest))
		switch {
		case limit.dimension == outputBytes && c.topic == "opaque":
			c.rule = "V2" // it is the output that is cut up, and the string only stood there
		case limit.dimension == edges && c.topic == "identity":
			c.rule = "D2" // the same labels are matched rightly in a smaller graph
		}
	} else if shrunk.Finished {
		in.findPair(c, smallest)
	}
}

// shrink shrinks a trial, and reports whether the result also fails in a fresh process.
func (in *investigation) shrink(client Client, c *cause, first shrink.Trial) (shrink.Result, bool) {
	// A third of the time is kept for what follows.
	ctx, cancel := context.WithTimeout(in.ctx, in.timeLeft()*2/3)
	defer cancel()
	shrunk := shrink.Smallest(ctx, client, first, func(t shrink.Trial) bool { return c.shows(in.examineTrial(t, c.failures[0])) != nil })
	client.Close(in.ctx)
	again := shrink.Try(in.ctx, client, shrunk.Request, shrunk.Want)
	return shrunk, again.Way() == first.Way() && !in.inconclusive(again.Err)
}

// A restarting client gives each request a process of its own.
type restarting struct{ Client }

func (r restarting) Ask(ctx context.Context, request protocol.Request) (protocol.Answer, error) {
	r.Close(ctx)
	return r.Client.Ask(ctx, request)
}

// shows returns the failure's clue that is this cause's, or nil.
func (c *cause) shows(f *failure) *clue {
	topic := c.topic
	for i, k := range f.clues {
		// Which of these an answer shows is only plain once the request is small.
		if k.topic == topic || slices.Contains(classTopics, k.topic) && slices.Contains(classTopics, topic) {
			return &f.clues[i]
		}
	}
	return nil
}

var classTopics = []string{"class", "identity", "abstaining", "abstainer"}

// adopt lets the smallest failing request speak for the cause. If it is as small as can be, all that is left in it matters.
func (c *cause) adopt(f *failure, minimal bool) {
	k := c.shows(f)
	switch {
	case k == nil:
	case k.topic == c.topic:
		c.clues[0].example = "" // it would say the same at greater length
		c.clues = slices.Insert(c.clues, 0, *k)
	case c.failures[0].Generated():
		c.clue, c.clues = *k, []clue{*k}
	}
	if !minimal || !c.weighed || f.fault == suite.NoFault {
		return
	}
	if f.op() != protocol.Compare {
		if rules := likelyRules(f.exchange); c.rule == "" && len(rules) > 0 {
			c.rule, c.remark = rules[0], ""
		}
		return
	}
	// B2 only says what a difference is, so a generated case cites it for one that is planted anywhere.
	general := c.rule == "B2" && c.failures[0].Generated()
	if possible := rulesInPlay(f.exchange.Request); general || !slices.Contains(possible, c.rule) {
		c.rule, c.remark = possible[0], ""
	}
	if c.rule == "B7" && (f.onlyLeftoversAreWrong() || f.clues[0].inside == "B5") { // B15 says how forms cancel
		c.rule = "B15"
	}
}

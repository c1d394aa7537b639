package runtime

import (
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/internal/media"
	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime/internal/abridge"
)

const (
	// maxTurnMedia bounds the images and other binary files in a turn's results. In base64 they then still fit the
	// 32 MB that Anthropic takes in one request.
	maxTurnMedia = 20 << 20
	// fileHeading is about the length of the line that introduces a text file to the model, less the file's name.
	// Counting it keeps a great many empty files from passing for nothing.
	fileHeading = 64
)

// resultLimits returns how much text the model gets of one result and of a turn, and how many bytes of other files.
func (l Loop) resultLimits() (perResult, perTurn, binary int) {
	perResult = limit(l.MaxResultBytes, defaultMaxResultBytes)
	perTurn = limit(l.MaxTurnBytes, max(defaultMaxTurnBytes, 4*min(perResult, unlimited/4)))
	if l.MaxTurnBytes < 0 || l.MaxTurnBytes == 0 && perResult == unlimited {
		return perResult, unlimited, unlimited
	}
	return perResult, perTurn, max(maxTurnMedia, perTurn)
}

// cutTurn writes to results what the model gets of a turn's whole results.
func (l Loop) cutTurn(results, whole []Result) {
	perResult, perTurn, binary := l.resultLimits()
	perResult = min(perResult, fairShare(whole, perTurn))
	for i, result := range whole {
		results[i] = cutResult(result, perResult, &binary)
	}
}

// fairShare returns how much text each result may have, for all of them to fit in total. What the short ones do not
// need goes to the long ones, so a short result is never lost to a long one before it.
func fairShare(results []Result, total int) int {
	sizes := make([]int, 0, 8)
	for _, result := range results {
		sizes = append(sizes, textSize(result))
	}
	return abridge.FairShare(sizes, total)
}

func textSize(result Result) int {
	size := len(result.Content)
	for _, file := range result.Media {
		if media.IsText(file.MIMEType, file.Data) {
			size += fileHeading + len(file.Name) + len(file.Data)
		}
	}
	return size
}

// cutResult shortens a result to at most textLeft bytes of content and text files, and takes its other files out of
// what binaryLeft allows. Notes above the content tell the model what is missing.
func cutResult(whole Result, textLeft int, binaryLeft *int) Result {
	if len(whole.Content) <= textLeft && len(whole.Media) == 0 {
		return whole
	}
	result, notes := whole, ""
	if len(whole.Content) > textLeft {
		short, missing := abridge.Text(whole.Content, textLeft)
		result.Content, notes = short, fmt.Sprintf("[Result cut: %s.]\n", missing)
	}
	textLeft -= len(result.Content)

	result.Media = nil
	for _, file := range whole.Media {
		if !media.IsText(file.MIMEType, file.Data) {
			if len(file.Data) <= *binaryLeft {
				*binaryLeft -= len(file.Data)
				result.Media = append(result.Media, file)
			}
			continue
		}
		if textLeft -= fileHeading + len(file.Name); textLeft < 0 {
			continue
		}
		if len(file.Data) > textLeft {
			short, missing := abridge.Text(string(file.Data), textLeft)
			file.Data = []byte(short)
			notes += fmt.Sprintf("[File %s cut: %s.]\n", spell.Quote(file.Name), missing)
		}
		textLeft -= len(file.Data)
		result.Media = append(result.Media, file)
	}
	if missing := len(whole.Media) - len(result.Media); missing > 0 {
		notes += fmt.Sprintf("[Result cut: %d of its %d files did not fit.]\n", missing, len(whole.Media))
	}

	if notes == "" {
		return whole
	}
	result.Content = notes + result.Content
	result.Err = errors.Join(whole.Err, &CutError{Whole: whole.Content, Media: whole.Media})
	return result
}

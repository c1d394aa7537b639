// Package redirect is called by the generated code of a REST client's tools. It is apart from codec so that other
// programs need not link net/http.
package redirect

import (
	"fmt"
	"net/http"
)

// Check returns an error if a response is not the answer to the request that was made.
//
// After a 301 or a 302, an [http.Client] sends a GET in place of a POST or a DELETE. The status of that GET, which may
// be that of a sign-in page, says nothing of the write. Only a 303 says that the write was carried out.
func Check(response *http.Response) error {
	for response != nil && response.Request != nil && response.Request.Response != nil {
		next := response.Request
		response = next.Response
		if sent := response.Request; sent != nil && sent.Method != next.Method && response.StatusCode != http.StatusSeeOther {
			return fmt.Errorf("HTTP status %d: the %s request was redirected, and may not have been carried out",
				response.StatusCode, sent.Method)
		}
	}
	return nil
}

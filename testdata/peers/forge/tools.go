// Package forge has a tool that returns go-github's pull requests, to time what keep= saves.
package forge

import "github.com/google/go-github/v93/github"

//go:generate go tool toolgen

//toolgen:type github.User keep=login,id,html_url,avatar_url
//toolgen:type github.PullRequestBranch keep=ref,sha,repo.full_name,repo.description

// Page stands in for a client that has already fetched its pull requests.
type Page []*github.PullRequest

// ListPulls lists a repository's pull requests.
//
//toolgen:tool readonly
//toolgen:result keep=number,title,body,state,draft,merged,mergeable_state,html_url,user,head,base
//toolgen:result keep=labels.name,milestone.title,assignees.login,requested_reviewers.login,merged_by.login
//toolgen:result keep=additions,deletions,changed_files,commits,comments,created_at,updated_at,closed_at,merged_at
func (p Page) ListPulls() []*github.PullRequest { return p }

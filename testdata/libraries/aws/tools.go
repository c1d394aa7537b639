// Package aws has tools that are the methods of a client of the AWS SDK for Go v2.
package aws

import _ "github.com/aws/aws-sdk-go-v2/service/sqs"

//go:generate go tool toolgen

// Lists the queues.
//
//toolgen:use sqs.Client.ListQueues readonly
//toolgen:result keep=QueueUrls,NextToken

// Deletes a queue with its messages.
//
//toolgen:use sqs.Client.DeleteQueue destructive

// Takes messages from a queue.
//
//toolgen:use sqs.Client.ReceiveMessage
//toolgen:param params keep=QueueUrl,MaxNumberOfMessages,MessageAttributeNames
//toolgen:result keep=Messages.Body

// Command webhook-sender KEY_NAME URL signs and posts each line of its input.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"

	"example.org/isosign/client"
)

func main() {
	sender := client.WebhookSender{Client: must(client.New(client.OptionsFromEnv())), KeyName: os.Args[1]}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 4<<20) // The server signs messages of up to 4 MiB.
	for lines.Scan() {
		fmt.Println(must(sender.Post(context.Background(), os.Args[2], lines.Bytes())))
	}
	must(lines, lines.Err())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

package chaum

import (
	"io"
	"testing"

	"google.golang.org/grpc"

	pb "example.org/isosign-examples/gen/isosignv1"
)

// script is a signer that makes its moves whatever it is told, and then ends with OK.
type script struct {
	grpc.ClientStream
	moves []*pb.ConfirmResponse
	heard int
}

func (s *script) SendMsg(any) error {
	s.heard++
	return nil
}

func (s *script) receive() (*pb.ConfirmResponse, error) {
	if s.heard > len(s.moves) {
		return nil, io.EOF
	}
	return s.moves[s.heard-1], nil
}

func TestOnlyAWholeAndRightProofConvinces(t *testing.T) {
	e := readExample(t)
	st, c := e.statement(t, "message")
	check := func(move2, move4 []byte) bool { return st.confirmed(move2, c, move4) }
	respond := func(name string) *pb.ConfirmResponse {
		return &pb.ConfirmResponse{Move: &pb.ConfirmResponse_Response{
			Response: &pb.ProofResponse{Response: e[name]}}}
	}
	commit := &pb.ConfirmResponse{Move: &pb.ConfirmResponse_Commitment{
		Commitment: &pb.ProofCommitment{Commitment: e.join("confirm A", "confirm B")}}}
	decline := &pb.ConfirmResponse{Move: &pb.ConfirmResponse_Declined{Declined: &pb.ProofDeclined{}}}

	for i, row := range []struct {
		moves []*pb.ConfirmResponse
		want  Outcome
		heard int // The challenge is opened only after a commitment.
	}{
		{[]*pb.ConfirmResponse{commit, respond("confirm z")}, Proved, 2},
		{[]*pb.ConfirmResponse{commit, respond("disavow z1")}, WrongProof, 2},
		{[]*pb.ConfirmResponse{commit}, WrongProof, 2},
		{[]*pb.ConfirmResponse{respond("confirm z"), commit}, WrongProof, 1},
		{[]*pb.ConfirmResponse{decline}, Declined, 1},
	} {
		signer := &script{moves: row.moves}
		got, err := exchange(signer, signer.receive, nil, nil, check)
		if got != row.want || err != nil || signer.heard != row.heard {
			t.Errorf("row %d: %q, %v, after %d moves of ours", i, got, err, signer.heard)
		}
	}
}

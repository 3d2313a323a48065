import { Button } from "@/components/ui/button";

export default function Choices() {
  const answer = (text) => footwork.sendMessage("answer", { question: props.question, text });
  return (
    <div className="footwork-choices" role="group" aria-label="Choices">
      {props.choices.map((choice) => (
        <Button key={choice} variant="outline" onClick={() => answer(choice)}>
          {choice}
        </Button>
      ))}
    </div>
  );
}

import { Button } from "@/components/ui/button";

export default function Choices() {
  const answer = (text) => window.postMessage({ footwork: "answer", question: props.question, text }, location.origin);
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

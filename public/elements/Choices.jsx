import { Button } from "@/components/ui/button";

const card = /** @type {Cards["Choices"]} */ (props);

export default function Choices() {
  const answer = (text) => footwork.sendMessage("answer", { question: card.question, text });
  return (
    <div className="footwork-choices" role="group" aria-label="Choices">
      {card.choices.map((choice) => (
        <Button key={choice} variant="outline" onClick={() => answer(choice)}>
          {choice}
        </Button>
      ))}
    </div>
  );
}

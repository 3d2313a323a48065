import { Button } from "@/components/ui/button";

const card = /** @type {Cards["GoOn"]} */ (props);

export default function GoOn() {
  const goOn = () => footwork.sendMessage("go-on", { question: card.question });
  return (
    <div>
      <Button onClick={goOn}>{card.label}</Button>
    </div>
  );
}

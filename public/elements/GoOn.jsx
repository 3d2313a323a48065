import { Button } from "@/components/ui/button";

export default function GoOn() {
  const goOn = () => footwork.sendMessage("go-on", { question: props.question });
  return (
    <div>
      <Button onClick={goOn}>{props.label}</Button>
    </div>
  );
}

import { Button } from "@/components/ui/button";

export default function GoOn() {
  const goOn = () => window.postMessage({ footwork: "go-on", question: props.question }, location.origin);
  return (
    <div>
      <Button onClick={goOn}>{props.label}</Button>
    </div>
  );
}

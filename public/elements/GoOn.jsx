import { Button } from "@/components/ui/button";

export default function GoOn() {
  const goOn = () => window.postMessage({ footwork: "go-on", question: props.question }, location.origin);
  return <Button onClick={goOn}>{props.label}</Button>;
}

import { Button } from "@/components/ui/button";

export default function Earlier() {
  const show = () => window.postMessage({ footwork: "show-earlier" }, location.origin);
  return (
    <div>
      <Button variant="outline" onClick={show}>
        Show earlier steps
      </Button>
    </div>
  );
}

import { Button } from "@/components/ui/button";

export default function Earlier() {
  const show = () => footwork.sendMessage("show-earlier");
  return (
    <div>
      <Button variant="outline" onClick={show}>
        Show earlier steps
      </Button>
    </div>
  );
}

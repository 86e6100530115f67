// A notice board with a panel, and a way to place a stump that takes E and Escape for a while.

export default function (viewer) {
  const notices = viewer.addPanel({ title: "Notices", key: "B" });
  for (const name of ["Fence", "Well", "Mill"]) {
    const button = notices.element.appendChild(document.createElement("button"));
    button.textContent = name;
    button.onclick = () => notices.say(`${name} is taken`);
  }
  notices.onClose(() => viewer.notify("Come again"));
  viewer.addPrompt({ key: "E", targets: ["Board"], rangeM: 30, text: "Read", use: notices.open });
  viewer.onKey("V", (down) => down && place(viewer), "Build");
}

function place(viewer) {
  const end = (news) => (down) => {
    if (!down) return;
    for (const giveBack of taken) giveBack();
    viewer.notify(news);
  };
  const taken = [
    viewer.takeKey("E", end("Placed"), "Place"),
    viewer.takeKey("Escape", end("Cancelled"), "Cancel"),
  ];
}

// What crewplan.viewer.pages wrote into the page.
export const data = JSON.parse(document.getElementById("data").textContent);

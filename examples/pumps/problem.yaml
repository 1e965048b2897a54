description: Is a pump worn? The prices, the losses and the data are invented.
target: Condition

loss:
  default: 100  # a needless overhaul
  entries:
    - {actual: worn, decided: sound, loss: 200}

features:
  - {name: Noise, cost: 1, question: "How does it sound?"}
  - {name: Temperature, cost: 2, unit: °C}
  - {name: Vibration, cost: 8, unit: mm/s}
  - {name: Oil, cost: 25, question: "What does the oil sample show?"}

description: Why a pump does not start. The table and the minutes are invented.
table: diagnostic
target: fault
prior: share

# Costs and losses are minutes of work.
loss:
  default: 120

features:
  - {name: control lamp, cost: 0.5, question: "Is the control lamp on?"}
  - {name: sound on start, cost: 1, question: "What do you hear when it is switched on?"}
  - {name: supply volts, cost: 4, unit: V}
  - {name: capacitor test, cost: 10}
  - {name: impeller, cost: 25, question: "With the housing open, does the impeller turn?"}

description: Sore throat triage. Every figure is invented. Not medical advice.

classes:
  - {name: viral, prior: 0.78}
  - {name: strep, prior: 0.20}
  - {name: abscess, prior: 0.02}

# Handing over to a doctor is a decision too, with the same loss whatever the class.
extra_decisions:
  - {name: refer, loss: 60}

loss:
  default: 80
  entries:
    - {actual: strep, decided: viral, loss: 200}
    - {actual: abscess, decided: viral, loss: 2000}
    - {actual: abscess, decided: strep, loss: 1200}

# Paid once, by whichever blood test comes first.
groups:
  - {name: blood draw, cost: 6}

features:
  - name: cough
    question: Is there a cough?
    cost: 0.5
    likelihood:
      viral: {no: 0.3, yes: 0.7}
      strep: {no: 0.85, yes: 0.15}
      abscess: {no: 0.9, yes: 0.1}

  - name: jaw
    question: Can the mouth be opened wide?
    cost: 1
    likelihood:
      viral: {no: 0.02, yes: 0.98}
      strep: {no: 0.05, yes: 0.95}
      abscess: {no: 0.85, yes: 0.15}

  - name: swab
    question: What does the rapid strep test show?
    cost: 9
    likelihood:
      viral: {negative: 0.96, positive: 0.04}
      strep: {negative: 0.12, positive: 0.88}
      abscess: {negative: 0.6, positive: 0.4}

  - name: crp
    question: What is the C-reactive protein?
    cost: 5
    groups: [blood draw]
    unit: mg/l
    min: 0
    likelihood:
      viral: {distribution: lognormal, log_mean: 2.3, log_sd: 0.8}
      strep: {distribution: lognormal, log_mean: 3.7, log_sd: 0.6}
      abscess: {distribution: lognormal, log_mean: 4.9, log_sd: 0.5}

  - name: white cells
    question: Is the white cell count raised?
    cost: 2
    groups: [blood draw]
    likelihood:
      viral: {no: 0.85, yes: 0.15}
      strep: {no: 0.35, yes: 0.65}
      abscess: {no: 0.1, yes: 0.9}

# What McpEntry says, for an application without it:
#   JAVA_OPTS=-javaagent:/opt/mcp-graft.jar=/etc/expenses/mcp.yaml
version: 1
application: /expenses
application-login: true
allow-writes: [alice, bob]
tools:
  my_claims:
    bean: com.example.expenses.Claims
    method: mine
    description: Your claims
    read-only: true
  get_claim:
    bean: ClaimsBean
    method: find
    description: One of your claims, with its receipts
    read-only: true
    outputs: [id, purpose, receipts.item, receipts.euros]
    around-call: transaction
  submit_claim:
    bean: java:module/ClaimsBean
    method: submit
    description: Claim expenses
    writes: true
    all-inputs: true
  approve_claim:
    bean: com.example.expenses.Approvals
    method: approve
    description: Approve one
    writes: true
  statement:
    bean: statements
    method: current
    description: What you have claimed so far
    read-only: true
  find_purposes:
    endpoint: GET /api/purposes
    description: Search your claims
    read-only: true

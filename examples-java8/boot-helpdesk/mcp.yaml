# What McpEntry says, for a build that has neither it nor the mcp.* properties:
#   java -javaagent:mcp-graft.jar=mcp.yaml -jar helpdesk.jar
version: 1
api-key:
  alice: ${ALICE_KEY}
  bob: ${BOB_KEY}
allow-writes: [alice, bob]
run-as: spring-security
tools:
  my_tickets: {bean: ticketService, method: myTickets, read-only: true, paged: true, description: My tickets}
  get_ticket:
    bean: ticketService
    method: getTicket
    description: A ticket with its notes
    read-only: true
    outputs: [id, subject, assignee.name, notes.author, notes.text]
  add_note:
    bean: ticketService
    method: saveNote
    description: Add a note to a ticket
    writes: true
    inputs: [text]
    input:
      ticket: {required: true, lookup: {int: ticketService.getTicket}}
    returns-argument: note
    outputs: [id, author, text]
  reassign: {bean: ticketService, method: reassign, writes: true, description: Hand a ticket over}
  list_agents: {endpoint: GET /admin/agents, read-only: true, description: All agents}

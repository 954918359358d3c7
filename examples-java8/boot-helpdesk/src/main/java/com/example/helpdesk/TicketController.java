package com.example.helpdesk;

import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The existing search, which shows each agent their own tickets. */
@RestController
public class TicketController {
  private final TicketService tickets;

  TicketController(TicketService tickets) {
    this.tickets = tickets;
  }

  /** The subjects of the signed-in agent's tickets, by id. */
  @GetMapping("/tickets")
  public Map<Integer, String> search(@RequestParam(defaultValue = "") String subject) {
    return tickets.myTickets().stream()
        .filter(ticket -> ticket.getSubject().contains(subject))
        .collect(Collectors.toMap(Ticket::getId, Ticket::getSubject));
  }
}

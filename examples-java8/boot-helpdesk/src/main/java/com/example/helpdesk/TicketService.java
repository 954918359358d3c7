package com.example.helpdesk;

import java.util.List;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The existing service, which knows nothing of MCP and takes its user from Spring Security. */
@Service
@Transactional
public class TicketService {
  @PersistenceContext private EntityManager entities;

  /** One ticket; it throws if there is none. */
  public Ticket getTicket(int id) {
    return entities
        .createQuery("from Ticket where id = :id", Ticket.class)
        .setParameter("id", id)
        .getSingleResult();
  }

  /** The tickets of the signed-in agent. */
  public List<Ticket> myTickets() {
    return entities
        .createQuery("from Ticket where assignee.name = :name order by id", Ticket.class)
        .setParameter("name", currentUser())
        .getResultList();
  }

  /** Adds a note, or overwrites the one whose id it has. */
  public void saveNote(Note note) {
    note.setAuthor(currentUser());
    if (note.getId() == null) {
      entities.persist(note);
    } else {
      entities.merge(note);
    }
  }

  /** Hands a ticket to another agent. */
  @PreAuthorize("hasRole('MANAGER')")
  public void reassign(int id, String agent) {
    Agent assignee = entities.find(Agent.class, agent);
    if (assignee == null) {
      throw new IllegalArgumentException("There is no agent named " + agent + ".");
    }
    getTicket(id).setAssignee(assignee);
  }

  /** Every agent. */
  public List<Agent> agents() {
    return entities.createQuery("from Agent order by name", Agent.class).getResultList();
  }

  private static String currentUser() {
    return SecurityContextHolder.getContext().getAuthentication().getName();
  }
}

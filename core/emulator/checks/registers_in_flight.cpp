#include "core/emulator/checks/registers_in_flight.h"

#include "core/emulator/machine/block.h"

namespace warpdesk::emulator {

RegistersInFlight::RegistersInFlight(Block& block) : warps_(block.warps().size()) {}

void RegistersInFlight::onStart() {
    for (WarpFlights& flights : warps_)
        for (Groups* groups : {&flights.products, &flights.loads})
            groups->done = ++groups->open;
}

RegistersInFlight::Flight RegistersInFlight::WarpFlights::flightOf(const Warp& warp, Operand operand) const {
    if (!operand.isRegister() || warp.slotOf(operand) >= bySlot.size())
        return {};
    const Flight& flight = bySlot[warp.slotOf(operand)];
    return flight.group >= (flight.kind == Flight::Kind::Loaded ? loads : products).done ? flight : Flight();
}

void RegistersInFlight::WarpFlights::set(const Warp& warp, Operand operand, const Flight& flight) {
    if (!operand.isRegister())
        return;
    bySlot.resize(std::max(bySlot.size(), warp.slotOf(operand) + 1));
    bySlot[warp.slotOf(operand)] = flight;
}

void RegistersInFlight::noteIssue(Warp& warp, const Instruction& instruction, WarpFlights& flights) {
    const bool isLoad = instruction.unit == Unit::TensorLoad;
    Groups& groups = isLoad ? flights.loads : flights.products;
    groups.lastUsed = groups.open;
    Flight flight{Flight::Kind::Factor, warp.instructionNumber(), warp.strand().kernelPosition(), groups.open};
    for (std::size_t index = 0; index + instruction.results.size() < instruction.values.size(); ++index)
        flights.set(warp, instruction.values[index], flight);
    flight.kind = isLoad ? Flight::Kind::Loaded : Flight::Kind::Accumulator;
    for (const Operand& result : instruction.results)
        flights.set(warp, result, flight);
}

void RegistersInFlight::onStep(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    WarpFlights& flights = warps_[warp.index()];
    if (lanes == 0)
        return;
    // In a debug build, ptxas waits for each product at once.
    if (instruction.unit == Unit::TensorLoad || (instruction.unit == Unit::Warpgroup && !warp.program().isDebugBuild))
        return noteIssue(warp, instruction, flights);
    if (!flights.products.isBusy() && !flights.loads.isBusy())
        return;
    Flight passed;
    for (const Operands* operands : {&instruction.values, &instruction.sources}) {
        for (const Operand& operand : *operands) {
            const Flight flight = flights.flightOf(warp, operand);
            if (flight.kind == Flight::Kind::None || flight.kind == Flight::Kind::Factor)
                continue;
            if (instruction.onlyMoves)
                passed = flight;
            else if (flight.kind == Flight::Kind::Accumulator)
                report(warp, flight, lanes);
            else
                warp.block().synchronize(
                    {Synchronization::Kind::WorkAwaited, 0, warp.index(), lanes, Unit::TensorLoad});
        }
    }
    for (const Operand& result : instruction.results) {
        if (const Flight flight = flights.flightOf(warp, result);
            flight.kind == Flight::Kind::Factor && !instruction.onlyMoves)
            report(warp, flight, lanes);
        flights.set(warp, result, passed);
    }
}

void RegistersInFlight::report(Warp& warp, const Flight& flight, LaneMask lanes) {
    const std::vector<Instruction>& code = warp.program().code;
    if (Finding* finding = warp.block().report({Problem::Race, warp.instruction().line, code[flight.instruction].line},
                                               Fault::RegisterInFlight, warp.threadOf(firstLane(lanes)))) {
        finding->otherUnit = Unit::Warpgroup;
        finding->callPtxLines = {code[warp.strand().kernelPosition()].line, code[flight.kernelInstruction].line};
        finding->numbers = {flight.kind == Flight::Kind::Factor ? 1 : 0};
    }
}

void RegistersInFlight::onSynchronization(const Synchronization& event) {
    using enum Synchronization::Kind;
    WarpFlights& flights = warps_[event.warp];
    if (event.kind == WorkAwaited && event.unit == Unit::TensorLoad)
        flights.loads.done = ++flights.loads.open;
    else if (event.kind == GroupCommitted && event.unit == Unit::Warpgroup)
        ++flights.products.open;
    else if (event.kind == GroupsAwaited && event.unit == Unit::Warpgroup)
        flights.products.done = std::max(flights.products.done, flights.products.open - event.barrier);
}

} // namespace warpdesk::emulator

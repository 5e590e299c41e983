"""The probing paper's agent, trained by Stable-Baselines3's PPO on a GPU if there is one."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from sb3_contrib import RecurrentPPO
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import Tensor, nn

from ....dn_core.files import replacing
from ....sim.tasks.room import GLYPHS, MAP_SHAPE, Glyphs, Room, Setting

EMBEDDING, FILTERS, HIDDEN, MEMORY = 64, (16, 16, 16, 16, 8), 256, 512
ROOMS, UNROLL = 64, 32  # played side by side, and for this many steps between updates
SAVE_EVERY = 16 * ROOMS * UNROLL
WIDEST = 2_048  # a wider layer is probed through this many sums of random signs, to fit in memory


class Eyes(BaseFeaturesExtractor):
    """An embedding, five convolutions for the crop and five for the map, and two linear layers."""

    def __init__(self, space: spaces.Box, setting: Setting) -> None:
        super().__init__(space, HIDDEN)
        self._shapes = [(setting.crop,) * 2, MAP_SHAPE][: 1 + setting.sees_map]
        self.embedding = nn.Embedding(GLYPHS, EMBEDDING)
        sizes = list(zip((EMBEDDING, *FILTERS), FILTERS, strict=False))
        self.towers = nn.ModuleList(
            nn.Sequential(*(nn.Conv2d(*size, 3, padding=1) for size in sizes)) for _ in self._shapes
        )
        self.linear = nn.Sequential(
            nn.Linear(FILTERS[-1] * space.shape[0], HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        )

    def forward(self, glyphs: Tensor) -> Tensor:
        """Most views recur, so each is worked out once."""
        views, which = glyphs.unique(dim=0, return_inverse=True)
        return self.layers(views)["linear 2"][which]

    def layers(self, glyphs: Tensor) -> dict[str, Tensor]:
        """Where there is a map, the convolutions named are the map's."""
        layers, ends = {}, []
        parts = glyphs.long().split([rows * columns for rows, columns in self._shapes], dim=1)
        for part, shape, tower in zip(parts, self._shapes, self.towers, strict=True):
            x = self.embedding(part.reshape(-1, *shape)).permute(0, 3, 1, 2)
            for n, convolution in enumerate(tower.children(), 1):
                layers[f"conv {n}"] = (x := nn.functional.elu(convolution(x))).flatten(1)
            ends.append(x.flatten(1))
        x = torch.cat(ends, dim=1)
        for n, linear in enumerate(self.linear, 1):
            layers[f"linear {n}"] = x = linear(x).relu()
        return layers


class SharedMemory(RecurrentActorCriticPolicy):
    """One LSTM that both heads train, as in the paper. The library's lets only the actor."""

    def evaluate_actions(  # type: ignore[override]
        self, obs: Tensor, actions: Tensor, lstm_states: Any, episode_starts: Tensor
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        # The buffer cuts its sequences where episodes start, so each can run in one call.
        count = lstm_states.pi[0].shape[1]
        going_on = 1 - episode_starts.reshape(count, -1)[None, :, :1]
        features = self.features_extractor(obs).reshape(count, -1, HIDDEN).swapaxes(0, 1)
        memory, _ = self.lstm_actor(features, tuple(going_on * it for it in lstm_states.pi))
        memory = memory.swapaxes(0, 1).flatten(0, 1)
        choice = self._get_action_dist_from_latent(memory)
        return self.value_net(memory), choice.log_prob(actions), choice.entropy()


class PpoAgent:
    """Untrained, until it is trained or restored."""

    def __init__(self, setting: Setting, seed: int) -> None:
        self._setting, self._seed = setting, seed
        eyes = {"features_extractor_class": Eyes, "features_extractor_kwargs": {"setting": setting}}
        design: dict[str, Any] = {"net_arch": [], **eyes}
        if setting.sees_map:
            learner: Any = partial(PPO, "MlpPolicy")
        else:
            learner = partial(RecurrentPPO, SharedMemory)
            design |= {"lstm_hidden_size": MEMORY, "shared_lstm": True, "enable_critic_lstm": False}
        with closing(self._rooms(0)) as rooms:
            self.model = learner(
                rooms,
                learning_rate=5e-4,
                n_steps=UNROLL,
                batch_size=ROOMS * UNROLL // 4,
                n_epochs=2,
                ent_coef=0.003,
                policy_kwargs=design,
                seed=seed,
            )

    @property
    def steps(self) -> int:
        return int(self.model.num_timesteps)

    def train(self, steps: int, path: Path) -> Iterator[int]:
        """Up to that many steps in all. Yields the steps so far at each checkpoint."""
        model = self.model
        with closing(self._rooms(model.num_timesteps)) as rooms:
            model.set_env(rooms)
            while (due := steps - model.num_timesteps) > 0:
                model.learn(min(due, SAVE_EVERY), reset_num_timesteps=False)
                with replacing(path) as draft:
                    save_file(self._state(), draft)
                yield model.num_timesteps

    def act(self, glyphs: Glyphs, memory: Any, starts: NDArray[np.bool_]) -> tuple[Glyphs, Any]:
        """For several rooms at once."""
        return self.model.predict(glyphs, memory, starts)  # type: ignore[no-any-return]

    @torch.no_grad()
    def activations(self, episodes: list[Glyphs]) -> dict[str, NDArray[np.float32]]:
        """What each probed layer does through the episodes, one row a step."""
        policy, device = self.model.policy, self.model.device
        played = [torch.as_tensor(it, device=device) for it in episodes]
        if self._setting.sees_map:
            batches = map(policy.features_extractor.layers, torch.cat(played).split(ROOMS))
            parts = [{name: _narrowed(x) for name, x in it.items()} for it in batches]
        else:
            cell = nn.LSTMCell(HIDDEN, MEMORY, device=device)
            weights = policy.lstm_actor.state_dict().items()
            cell.load_state_dict({name.removesuffix("_l0"): it for name, it in weights})
            parts = [
                _remembered(cell, policy.features_extractor, played[first : first + ROOMS])
                for first in range(0, len(played), ROOMS)
            ]
        return {
            name: torch.cat([it.pop(name) for it in parts]).cpu().numpy() for name in [*parts[0]]
        }

    def _rooms(self, age: int) -> DummyVecEnv:
        seeds = np.random.default_rng([self._seed, age]).integers(2**31, size=ROOMS).tolist()
        return DummyVecEnv([partial(Room, self._setting, seed) for seed in seeds])

    def _state(self) -> dict[str, Tensor]:
        """The library's own files hold pickles, so these are plain tensors."""
        policy = self.model.policy
        state = {name: it.detach() for name, it in policy.named_parameters()}
        for name, parameter in policy.named_parameters():
            state |= {f"{name}/{key}": it for key, it in policy.optimizer.state[parameter].items()}
        return state | {"steps": torch.tensor(self.model.num_timesteps)}

    def restore(self, path: Path) -> None:
        """Go on from a checkpoint, if there is one."""
        if not path.exists():
            return
        state = load_file(path)
        policy, self.model.num_timesteps = self.model.policy, int(state["steps"])
        for name, parameter in policy.named_parameters():
            parameter.data.copy_(state[name])
            moments = {
                key: state[f"{name}/{key}"].to(parameter) for key in ("exp_avg", "exp_avg_sq")
            }
            policy.optimizer.state[parameter] = moments | {"step": state[f"{name}/step"]}


def _remembered(cell: nn.LSTMCell, eyes: nn.Module, episodes: list[Tensor]) -> dict[str, Tensor]:
    """The library's LSTM gives its cell state only at the end, so this one goes step by step."""
    packed = nn.utils.rnn.pack_sequence(episodes, enforce_sorted=False)
    state, states = None, []
    for seen in eyes(packed.data).split(packed.batch_sizes.tolist()):
        states.append(state := cell(seen, state and tuple(it[: len(seen)] for it in state)))
    return {
        name: torch.cat(nn.utils.rnn.unpack_sequence(packed._replace(data=torch.cat(its))))
        for name, its in zip(("hidden state", "cell state"), zip(*states, strict=True), strict=True)
    }


def _narrowed(x: Tensor) -> Tensor:
    """A count sketch: each unit is added to one of `WIDEST` sums, with a random sign."""
    if x.shape[1] <= WIDEST:
        return x
    draws = torch.randint(2 * WIDEST, x.shape[1:], generator=torch.Generator().manual_seed(0))
    draws = draws.to(x.device)
    return x.new_zeros(len(x), WIDEST).index_add_(1, draws // 2, x * (draws % 2 * 2 - 1))
